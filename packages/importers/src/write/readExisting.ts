import { hash } from "node:crypto"
import { join } from "node:path"
import { canonical } from "@vera/core/plain"
import * as Option from "effect/Option"
import { globSync } from "tinyglobby"
import { fields, list, text } from "../source/loose.ts"
import { readDocument } from "../source/readDocument.ts"

/** A test or group that is there already. It need not be valid. */
export interface Existing {
  /** From the folder, with its extension. */
  readonly path: string
  /** The path without its extension. */
  readonly stem: string
  readonly name: string
  readonly isReadable: boolean
  readonly from:
    | { readonly format: string; readonly file: string; readonly titlePath: ReadonlyArray<string> }
    | undefined
  readonly digest: string
  /** Of what the import wrote. */
  readonly importedDigest: string
  readonly isEdited: boolean
  readonly isComplete: boolean
  readonly groups: ReadonlyArray<string>
  readonly secrets: ReadonlyArray<string>
}

/** Of what a file says, so that a formatter is no editor. */
export const digestOf = (content: object): string =>
  hash("sha256", canonical({ ...content, importedFrom: undefined, $schema: undefined })).slice(0, 16)

const captured = (source: string, pattern: RegExp) => Array.from(source.matchAll(pattern), (match) => `${match[1]}`)

export const describeContent = (content: unknown) => {
  const json = JSON.stringify(content) ?? ""
  return {
    isComplete: !json.includes('"action":"unconverted"'),
    groups: captured(json, /"group":"([^"]+)"/g),
    secrets: captured(json, /\{\{\s*secret\.(\w+)/g)
  }
}

export const readExisting = (folder: string): Array<Existing> =>
  globSync("**/*.{json,yaml,yml}", { cwd: folder })
    .sort()
    .map((path) => {
      const value = Option.getOrUndefined(Option.liftThrowable(readDocument)(folder, join(folder, path)))?.value
      const content = fields(value)
      const from = fields(content.importedFrom)
      const digest = digestOf(content)
      return {
        path,
        stem: path.replace(/\.\w+$/, ""),
        name: text(content.name),
        isReadable: value !== undefined,
        from: from.format
          ? { format: text(from.format), file: text(from.file), titlePath: list(from.titlePath).map(text) }
          : undefined,
        digest,
        importedDigest: text(from.digest),
        isEdited: from.digest !== digest,
        ...describeContent(value)
      }
    })
