import { hash } from "node:crypto"
import { posix } from "node:path"
import type { Head } from "@vera/core"
import type { Snapshot } from "./Snapshot.ts"

const kindOf = (path: string) => `${posix.dirname(path)}/*${posix.extname(path)}`

/**
 * What a CI job leaves in its checkout as it goes: a new file like these is no edit to the code. One among committed
 * files of its kind, as `locales/fr.json` is, was forgotten, unless it lies in a project's top folder.
 */
const isOutput = (path: string, committed: Snapshot["committed"], kinds: () => ReadonlySet<string>) => {
  if (!/\.(json|xml|html|md|log|txt|vera-map)$/.test(path) || path.includes(".vera/")) return false
  const folder = posix.dirname(path)
  return folder === "." || committed.has(`${folder}/package.json`) || !kinds().has(kindOf(path))
}

export const headOf = ({ tree: { commit, dirty }, ignored, committed }: Snapshot): Head => {
  let known: Set<string> | undefined
  const kinds = () => (known ??= new Set(Array.from(committed.keys(), kindOf)))
  const edits = Object.entries(dirty).filter(
    ([path]) => !ignored.has(path) && (committed.has(path) || !isOutput(path, committed, kinds))
  )
  return edits.length === 0 ? { commit } : { commit, edits: hash("sha1", JSON.stringify(edits.sort())) }
}
