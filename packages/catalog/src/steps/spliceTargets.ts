import { applyChanges, applySplices, canonical, type Splice, type StepChange } from "@vera/core/repair"
import * as Arr from "effect/Array"
import type { Document } from "../document/Document.ts"
import { editValue } from "../document/editValue.ts"
import type { LoadedTest } from "./StepLibrary.ts"
import { groupSource, parseEither, testSource } from "./StepSource.ts"

type Edit = Pick<StepChange, "path" | "from" | "to">

const spliceBetween = (file: string, before: string, after: string): Splice => {
  let [start, tail] = [0, 0]
  const shortest = Math.min(before.length, after.length)
  while (start < shortest && before[start] === after[start]) start++
  while (start + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  return {
    file,
    start,
    before: before.slice(start, before.length - tail),
    after: after.slice(start, after.length - tail)
  }
}

/** Undefined unless the edited file, read back, differs in just those targets. */
const spliceFile = (document: Document, isGroup: boolean, edits: ReadonlyArray<Edit>) => {
  const { name, text, root } = document
  const read = (it: Document) => {
    const { value, problems } = (isGroup ? groupSource : testSource)(it)
    return value && problems.length === 0 ? { name, ...value } : undefined
  }
  const splices = Arr.dedupeWith(
    edits.map(({ path, from, to }) => {
      const edited = editValue(document, parseEither, root?.kind === "list" ? path.slice(1) : path, from, to)
      return spliceBetween(name, text, edited)
    }),
    (a, b) => canonical(a) === canonical(b)
  )
  const [before, edited] = [read(document), applySplices(text, splices)]
  const after = edited === undefined ? undefined : read(parseEither(name, edited))
  return before && after && canonical(after) === canonical(applyChanges(before, edits)) ? splices : undefined
}

/**
 * The edits of a test's file and its shared groups' files that make these changes, with positions in the texts after any
 * byte order mark. Undefined if a target is written so that it cannot be changed alone, as through a YAML alias.
 */
export const spliceTargets = (loaded: LoadedTest, changes: ReadonlyArray<Edit>): Array<Splice> | undefined => {
  const placed = changes.map((change) => ({ ...change, ...loaded.sourceOf(change.path) }))
  const byFile = Object.values(Arr.groupBy(placed, (it) => it.document.name))
  const splices = byFile.map((edits) => spliceFile(edits[0].document, edits[0].isShared, edits))
  return splices.every((it) => it !== undefined) ? splices.flat() : undefined
}
