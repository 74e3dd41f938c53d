import { digest } from "../digest.ts"
import { isBuildTimeMarkup, isComponent, isPage, isScript, isStyleSheet, isTemplate } from "../fileKinds.ts"
import { modules, styleSheets } from "../outline/analysers.ts"
import type { Outlines } from "../outline/Outlines.ts"
import { directiveName, type Import } from "../source/ModuleOutline.ts"

/** What the import graph keeps of one file. Empty lists are left out, since there is one of these for every file. */
export interface FileFacts {
  /** Each import with what it resolves to: repository paths, `npm:<name>/`, or for a glob the pattern itself. */
  readonly edges: ReadonlyArray<readonly [specifier: string, kind: Import["kind"], ...targets: Array<string>]>
  /** Digests of its free names and of its strings that may be translation keys. */
  readonly words?: ReadonlyArray<string> | undefined
  readonly hasEffect?: true | undefined
  /** Some of its types become code. */
  readonly compilesTypes?: true | undefined
  /** Style hooks whose rules it reuses. */
  readonly borrows?: ReadonlyArray<string> | undefined
}

export const hasFacts = (path: string) =>
  isScript(path) || isStyleSheet(path) || isPage(path) || isTemplate(path) || isBuildTimeMarkup(path)

type Reference = Pick<Import, "specifier" | "kind">

export type Resolver = (from: string, reference: Reference) => Array<string>

const baseName = (url: string) =>
  url
    .replace(/[?#].*/, "")
    .split("/")
    .at(-1) ?? ""

/** For markup, and for scripts that do not parse: whatever looks like an import, or like the name of a file. */
const scan = (text: string): Array<Reference> => [
  ...Array.from(
    text.matchAll(/(?:\b(?:from|import|require)\s*\(?\s*|<script\b[^>]*\bsrc=)["']([^"'\s]+)["']/g),
    ([, specifier = ""]): Reference => ({ specifier, kind: "static" })
  ),
  ...Array.from(
    text.matchAll(/["'(]([^"'()\s<>]+\.\w{2,5})(?:[?#][^"')\s]*)?["')]/g),
    ([, url = ""]): Reference => ({ specifier: baseName(url), kind: "mention" })
  )
]

/** The names in a page's own scripts and event handlers. */
const inlineNames = (text: string): Array<string> => [
  ...new Set(
    Array.from(
      text.matchAll(/<script\b[^>]*>([\s\S]*?)<\/script|\son\w+=("[^"]*"|'[^']*')/g),
      ([, script, handler]) => (script ?? handler)?.match(/[A-Za-z_$][\w$]*/g) ?? []
    ).flat()
  )
]

export const readFacts = async (
  outlines: Outlines,
  path: string,
  resolve: Resolver
): Promise<FileFacts | undefined> => {
  const text = await outlines.text(path)
  if (text === undefined) return undefined
  const module = isScript(path) ? (await outlines.parse(modules, path, text)).outline : undefined
  const hasStyles = isStyleSheet(path) || (isComponent(path) && text.includes("<style"))
  const sheets = hasStyles ? (await outlines.parse(styleSheets, path, text)).outline : undefined
  const styles = Object.values(sheets ?? {})
  const references: Array<Reference> = [
    ...(module?.imports ?? (isStyleSheet(path) && sheets ? [] : scan(text))),
    ...styles.flatMap((sheet) => [
      ...sheet.imports.map((specifier): Reference => ({ specifier, kind: "static" })),
      ...sheet.assets.map(({ url }): Reference => ({ specifier: baseName(url), kind: "mention" }))
    ])
  ]
  const distinct = new Map(references.map((it) => [it.kind + it.specifier, it]))
  const units = module?.units ?? []
  const words = new Set([
    ...(module?.free ?? (isStyleSheet(path) ? [] : inlineNames(text))).map(digest),
    ...units.flatMap((unit) => unit.messageKeys)
  ])
  const borrows = styles.flatMap((sheet) => sheet.borrows)
  const hasEffect =
    sheets?.global ||
    (module ? units.some((it) => it.kind === "statement" && it.hasEffect && it.name !== directiveName) : !sheets)
  return {
    edges: Array.from(distinct.values(), (it) => [it.specifier, it.kind, ...resolve(path, it)]),
    words: words.size > 0 ? [...words] : undefined,
    hasEffect: hasEffect ? true : undefined,
    compilesTypes: units.some((it) => it.readsTypes && (it.kind === "function" || it.binds !== "type")) || undefined,
    borrows: borrows.length > 0 ? borrows : undefined
  }
}
