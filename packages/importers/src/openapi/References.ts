import { dirname, resolve } from "node:path"
import { unescape as decode } from "node:querystring"
import { valueAt } from "@vera/core/steps"
import type { Loss } from "../Conversion.ts"
import { whyUnreadable } from "../source/convertEach.ts"
import { fields } from "../source/loose.ts"
import { type Document, type Path, readDocument } from "../source/readDocument.ts"

/** A part of a description, with where it stands. */
export interface Part {
  readonly value: unknown
  readonly document: Document
  readonly path: Path
}

export const child = ({ value, document, path }: Part, key: string | number): Part => ({
  value: valueAt(value, [`${key}`]),
  document,
  path: [...path, key]
})

export const children = (part: Part): Array<readonly [string, Part]> =>
  Object.keys(typeof part.value === "object" ? (part.value ?? {}) : {}).map((key) => [key, child(part, key)])

export const sourceOf = ({ document, path }: Part): string => document.at(path)

/** Follows `$ref`s within a description and into files under the root. It fetches nothing. */
export class References {
  /** Each reference that could not be followed, as often as it was met. */
  readonly failures: Array<Loss> = []
  private readonly documents = new Map<string, Document | string>()
  private readonly root: string

  constructor(root: string, main: Document) {
    this.root = root
    this.documents.set(resolve(root, main.file), main)
  }

  private load(path: string) {
    if (!this.documents.has(path))
      try {
        this.documents.set(path, readDocument(this.root, path))
      } catch (error) {
        this.documents.set(path, whyUnreadable(error))
      }
    return this.documents.get(path) ?? ""
  }

  /** What a part stands for. Its value is undefined if that cannot be found. */
  follow(start: Part): Part {
    const seen = new Set<unknown>()
    for (let part = start; ; ) {
      const { $ref } = fields(part.value)
      if (typeof $ref !== "string") return part
      const fail = (why: string) => {
        this.failures.push({ source: sourceOf(part), reason: `The reference ${$ref} was not followed. ${why}` })
        return { ...part, value: undefined }
      }
      if (seen.has(part.value)) return fail("It leads back to itself")
      seen.add(part.value)
      if (/^([a-z][\w+.-]+:|\/\/|\\\\)/i.test($ref))
        return fail("Nothing remote is fetched: save it beside the description")
      const [file = "", pointer = ""] = $ref.split("#").map((it) => decode(it))
      const document = file ? this.load(resolve(this.root, dirname(part.document.file), file)) : part.document
      if (typeof document === "string") return fail(document)
      const keys = pointer.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"))
      const value = keys[0] ? undefined : valueAt(document.value, keys.slice(1))
      if (value === undefined) return fail("There is nothing at that place")
      part = { value, document, path: keys.slice(1) }
    }
  }

  at(part: Part, key: string | number): Part {
    return this.follow(child(part, key))
  }
}
