import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Edit, Fault } from "@vera/impact/faults"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"

const edited = (original: Buffer | null, edits: ReadonlyArray<Edit>) =>
  edits
    .toSorted((a, b) => (b.range?.[0] ?? 0) - (a.range?.[0] ?? 0))
    .reduce<string | null>(
      (content, { range, text }) =>
        range && content ? content.slice(0, range[0]) + text + content.slice(range[1]) : text,
      original && new TextDecoder().decode(original)
    )

const put = (file: string, content: Buffer | string | null) =>
  content === null ? rmSync(file, { force: true }) : writeFileSync(file, content)

/** Makes the faults' edits under `root`. Closing the scope undoes them. */
export const plantFaults = (root: string, faults: ReadonlyArray<Fault>) =>
  Effect.forEach(
    Object.entries(
      Arr.groupBy(
        faults.flatMap((fault) => fault.edits),
        (edit) => join(root, edit.path)
      )
    ),
    ([file, edits]) =>
      Effect.acquireRelease(
        Effect.sync(() => {
          const original = existsSync(file) ? readFileSync(file) : null
          put(file, edited(original, edits))
          return original
        }),
        (original) => Effect.sync(() => put(file, original))
      )
  )
