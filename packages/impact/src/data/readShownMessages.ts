import { fileIndex } from "../outline/fileIndex.ts"
import type { Outlines } from "../outline/Outlines.ts"
import { localeOf } from "./localeOf.ts"

/** What stands between the fixed parts of a message: placeholders, tags, links and plural forms. */
const variablePart = /\{[^{}]*\}+|\$t\([^)]*\)|<[^>]*>|%\w|@:\S+|[{}|]/

const normalise = (text: string) => text.replace(/\s+/g, " ").trim().toLowerCase()

/** Each key of a catalogue with the fixed parts of its message that would show it was rendered. */
type Catalog = ReadonlyArray<readonly [key: string, ...fragments: Array<string>]>

const readCatalog = async (outlines: Outlines, path: string): Promise<Catalog> => {
  const { readData } = await import("./readData.ts")
  const { outline = [] } = await outlines.parse(
    { name: "catalog", load: async () => readData },
    path,
    await outlines.text(path)
  )
  return outline
    .filter((entry) => !entry.isObject)
    .map(({ key, value }) => [
      key,
      ...[value].flat().flatMap((text) =>
        `${text}`
          .split(variablePart)
          .map(normalise)
          .filter((it) => /\p{L}/u.test(it))
      )
    ])
}

/**
 * Tells from the texts that a test's pages showed which languages and which translation keys they came from. A
 * language counts when a page asked for it, or showed a message that is not also the English one.
 */
export const readShownMessages = async (outlines: Outlines) => {
  const index = await fileIndex(outlines.snapshot, {
    name: "messages",
    paths: [...outlines.snapshot.files.keys()].filter(localeOf),
    compute: (path) => readCatalog(outlines, path)
  })
  const catalogs = index.all()
  const localesOfText = new Map<string, Set<string>>()
  for (const [path, catalog] of catalogs)
    for (const [, ...fragments] of catalog)
      for (const text of fragments)
        localesOfText.set(text, (localesOfText.get(text) ?? new Set<string>()).add(localeOf(path) ?? ""))

  return (texts: ReadonlyArray<string>, languages: ReadonlyArray<string>) => {
    const shown = catalogs.size > 0 ? texts.map(normalise) : []
    const locales = new Set(languages.map((language) => language.toLowerCase().replace(/[-_].*/, "")))
    for (const text of shown) {
      const candidates = localesOfText.get(text) ?? new Set()
      for (const locale of candidates.has("en") ? ["en"] : candidates) locales.add(locale)
    }
    const page = shown.join("\n")
    const keys = [...catalogs].flatMap(([path, catalog]) =>
      locales.has(localeOf(path) ?? "")
        ? catalog.flatMap(([key, ...parts]) => (parts.some((it) => page.includes(it)) ? key : []))
        : []
    )
    return { locales: [...locales], keys }
  }
}
