import { hash } from "node:crypto"
import type { Head } from "@vera/core"
import type { Snapshot } from "./Snapshot.ts"

/** What a CI job leaves in its checkout as it goes: a new file like these is no edit to the code. */
const isOutput = (path: string) => /\.(json|xml|html|md|log|txt|vera-map)$/.test(path) && !path.includes(".vera/")

export const headOf = ({ tree: { commit, dirty }, ignored, committed }: Snapshot): Head => {
  const edits = Object.entries(dirty).filter(([path]) => !ignored.has(path) && (committed.has(path) || !isOutput(path)))
  return edits.length === 0 ? { commit } : { commit, edits: hash("sha1", JSON.stringify(edits.sort())) }
}
