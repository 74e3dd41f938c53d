import { isUtf8 } from "node:buffer"
import { hash } from "node:crypto"
import { existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { VeraError } from "@vera/core"
import { applySplices, type Proposal, type Splice } from "@vera/core/repair"
import { formatPatch, OMIT_HEADERS, structuredPatch } from "diff"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import writeAtomically from "write-file-atomic"

const read = (root: string, file: string) => (existsSync(join(root, file)) ? readFileSync(join(root, file)) : undefined)

export const basisOf = (root: string, files: ReadonlyArray<string>): Proposal["basis"] =>
  Object.fromEntries(files.map((file) => [file, hash("sha1", read(root, file) ?? "")]))

export const isEdited = (root: string, basis: Proposal["basis"]): boolean =>
  Object.entries(basisOf(root, Object.keys(basis))).some(([file, digest]) => basis[file] !== digest)

/** Each file before and after its splices. Undefined if one does not fit them, or would not survive being decoded. */
export const editsOf = (root: string, splices: ReadonlyArray<Splice>) => {
  const edits = Object.entries(Arr.groupBy(splices, (it) => it.file)).map(([file, own]) => {
    const bytes = read(root, file)
    const before = bytes && isUtf8(bytes) ? bytes.toString() : undefined
    const after = before === undefined ? undefined : applySplices(before, own)
    return before === undefined || after === undefined ? undefined : { file, before, after }
  })
  return edits.every((it) => it !== undefined) ? edits : undefined
}
type Edits = NonNullable<ReturnType<typeof editsOf>>

/** It has no lines of context, since the next line of a test may type a password. */
export const diffOf = (edits: Edits): string =>
  edits
    .map(({ file, before, after }) => {
      const [old = "", next = ""] = [before, after].map((it) => it.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"))
      const patch = structuredPatch(file, file, old, next, undefined, undefined, { context: 0 })
      return `--- a/${file}\n+++ b/${file}\n${formatPatch(patch, OMIT_HEADERS)}`
    })
    .join("")

/** Writes all of the files or, putting back those that it wrote, none. */
export const writeEdits = (root: string, edits: Edits): Effect.Effect<void, VeraError> =>
  Effect.suspend(() => {
    const written: Array<Edits[number]> = []
    for (const edit of edits) {
      try {
        writeAtomically.sync(join(root, edit.file), edit.after)
        written.push(edit)
      } catch (cause) {
        for (const { file, before } of written) writeAtomically.sync(join(root, file), before)
        const message = `${edit.file} cannot be written, so no file was changed. Check its permissions.`
        return new VeraError({ code: "store_unavailable", message, cause })
      }
    }
    return Effect.void
  })
