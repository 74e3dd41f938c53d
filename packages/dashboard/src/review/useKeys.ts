import { useRef } from "react"
import { useHotkeys } from "react-hotkeys-hook"
import { attempt } from "../ui/toast.tsx"

/**
 * Single keys for the page, by names such as `j` or `shift+e`. They rest inside a dialog or a menu, and after `g`,
 * which starts the shortcut to another page. A key that is held down acts once, unless `repeating` has it.
 */
export const useKeys = (keys: Record<string, (() => unknown) | false | undefined>, repeating = ["j", "k"]) => {
  const leftAtMs = useRef(0)
  useHotkeys("g", () => {
    leftAtMs.current = Date.now()
  })
  useHotkeys(
    Object.keys(keys),
    (event, { hotkey }) => {
      const run = keys[hotkey]
      if (!run || Date.now() - leftAtMs.current < 1000 || (event.repeat && !repeating.includes(hotkey))) return
      event.preventDefault()
      attempt(run)
    },
    {
      enableOnFormTags: true,
      ignoreEventWhen: ({ target }) =>
        target instanceof Element &&
        target.closest("[role=dialog], [role=menu], textarea, select, input:not([type=checkbox])") !== null
    }
  )
}
