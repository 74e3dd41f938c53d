import { hash } from "node:crypto"
import type { Head } from "@vera/core"
import { liesApart } from "./ownOutputs.ts"
import type { Snapshot } from "./Snapshot.ts"

export const headOf = ({ tree: { commit, dirty }, ignored, committed }: Snapshot): Head => {
  const isApart = liesApart(committed)
  // What any tool of a CI job leaves in its checkout as it goes is no edit to the code.
  const isOutput = (path: string) => /\.(json|xml|html|md|log|txt|vera-map)$/.test(path) && isApart(path)
  const edits = Object.entries(dirty).filter(([path]) => !ignored.has(path) && (committed.has(path) || !isOutput(path)))
  return edits.length === 0 ? { commit } : { commit, edits: hash("sha1", JSON.stringify(edits.sort())) }
}
