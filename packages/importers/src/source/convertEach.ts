import { repositoryPath } from "@vera/catalog"
import type { StepGroup } from "@vera/core/steps"
import type { Conversion, ConvertedTest, Loss, Needs, Sources } from "../Conversion.ts"
import { type FormatName, formats } from "../formats.ts"
import { formatsOf } from "./findFiles.ts"
import { SourceError } from "./SourceError.ts"

/** What a file adds to a conversion. */
export interface Part {
  readonly tests?: ReadonlyArray<ConvertedTest>
  readonly groups?: Readonly<Record<string, StepGroup>>
  readonly losses?: ReadonlyArray<Loss>
  readonly environment?: Partial<Needs>
  readonly credentials?: Conversion["credentials"]
}

export const whyUnreadable = (error: unknown): string =>
  error instanceof SourceError
    ? error.message
    : `It cannot be read (${error instanceof Error ? ("code" in error ? error.code : error.message) : error})`

/** Converts the files of a data format one by one. Of several in a folder, those with no sign of it are passed over. */
export const convertEach = async (
  { root, files, named = [] }: Sources,
  format: FormatName,
  convert: (path: string) => Part | Promise<Part>
): Promise<Conversion> => {
  const parts: Array<Part> = []
  for (const path of files) {
    const isMeant = named.includes(path) || new RegExp(`${format}[^/\\\\]*$`, "i").test(path)
    if (files.length > 1 && !isMeant && formatsOf(path, [format]).length === 0) continue
    try {
      parts.push(await convert(path))
    } catch (error) {
      const found = formatsOf(path)
      const other = found.includes(format) ? undefined : found[0]
      const source = `${repositoryPath(root, path)}:${error instanceof SourceError ? error.line : 1}`
      const reason = other ? wrongFormat(format, other) : whyUnreadable(error)
      parts.push({ losses: [{ source, reason, kind: "unreadable" }] })
    }
  }
  return {
    tests: parts.flatMap((part) => part.tests ?? []),
    groups: Object.fromEntries(parts.flatMap((part) => Object.entries(part.groups ?? {}))),
    losses: parts.flatMap((part) => part.losses ?? []),
    credentials: parts.flatMap((part) => part.credentials ?? []),
    environment: {
      baseUrl: parts.find((part) => part.environment?.baseUrl)?.environment?.baseUrl,
      variables: Object.fromEntries(parts.flatMap((part) => Object.entries(part.environment?.variables ?? {}))),
      secrets: parts.flatMap((part) => part.environment?.secrets ?? [])
    }
  }
}

export const wrongFormat = (asked: FormatName, found: FormatName) =>
  `It looks like ${formats[found].title}, not ${formats[asked].title}. Use "vera-agent import ${found}"`
