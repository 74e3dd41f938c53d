import { fixedNumber, milliseconds, option, optionsOf } from "../code/language/members.ts"
import { coordinate } from "../code/page/actions.ts"
import { api, type Value } from "../code/value/Value.ts"
import { buttonOf, type Tab, turning } from "./locators.ts"

/** `page.mouse` and `page.keyboard`. */
export const inputDevices = (tab: Tab) => {
  const { run } = tab
  const mouse =
    (does: "move" | "down" | "up" | "click" | "wheel", times?: number) =>
    (...args: Array<Value>) => {
      const [x, y, options] = does === "down" || does === "up" ? [undefined, undefined, args[0]] : args
      const { get } = optionsOf(run, options, "button clickCount steps delay")
      const count = get("clickCount") ?? get("steps") ?? times
      const at = x === undefined ? {} : { x: coordinate(run, x), y: coordinate(run, y) }
      run.emit({
        action: "mouse",
        do: does,
        ...at,
        button: buttonOf(get("button")),
        count: count === undefined ? undefined : fixedNumber(run, count)
      })
    }
  const type = (text: Value, options: Value) =>
    void run.emit({ action: "type", text: run.text(text), delayMs: milliseconds(run, option(run, options, "delay")) })
  return {
    mouse: () =>
      api(
        "mouse",
        turning(tab, {
          move: mouse("move"),
          down: mouse("down"),
          up: mouse("up"),
          click: mouse("click"),
          dblclick: mouse("click", 2),
          wheel: mouse("wheel")
        })
      ),
    keyboard: () =>
      api(
        "keyboard",
        turning(tab, {
          type,
          insertText: type,
          press: (key) => void run.emit({ action: "press", key: run.text(key) }),
          down: (key) => void run.emit({ action: "key", key: run.text(key), do: "down" }),
          up: (key) => void run.emit({ action: "key", key: run.text(key), do: "up" })
        })
      )
  }
}
