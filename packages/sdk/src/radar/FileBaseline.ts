import { hash } from "node:crypto"
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { createCacheFolder } from "@vera/catalog"
import { VeraError } from "@vera/core"
import { KnownPage, PageChange, ScannedPage, toKnownPage, Unread } from "@vera/core/radar"
import * as Schema from "effect/Schema"
import writeAtomically from "write-file-atomic"

/** `file` and `picture` are names in the folder of pages. */
const Entry = Schema.Struct({ ...KnownPage.fields, file: Schema.String, picture: Schema.optional(Schema.String) })
export type Entry = typeof Entry.Type

const Index = Schema.Struct({
  version: Schema.Literal(1),
  baseline: Schema.Array(Entry),
  unread: Unread,
  /** The last scan's changes that nobody has accepted, each with the page as it now is. */
  open: Schema.Array(
    Schema.Struct({ ...PageChange.pick("kind", "pattern", "cause").fields, after: Schema.optional(Entry) })
  )
})
export type Index = typeof Index.Type

/**
 * The baseline of one environment and role, in the cache. A page is a file, so a scan holds none in memory. Only the
 * index says which files count, so a scan that fails or is killed leaves the baseline as it was.
 */
export class FileBaseline {
  /** Pictures are written here. */
  readonly pagesDir: string
  private readonly indexFile: string

  constructor(root: string, view: ReadonlyArray<string | undefined>) {
    const folder = join("radar", hash("sha1", JSON.stringify(view)).slice(0, 12))
    this.pagesDir = createCacheFolder(root, join(folder, "pages"))
    this.indexFile = join(this.pagesDir, "..", "index.json")
  }

  private decode<A>(file: string, schema: Schema.Schema<A>): A {
    try {
      const stored = JSON.parse(readFileSync(file, "utf8"))
      if (!(stored.version > 1)) return Schema.decodeUnknownSync(schema)(stored)
    } catch (cause) {
      const message = `The baseline's file ${file} cannot be read. Start anew with "vera-agent radar --reset".`
      throw new VeraError({ code: "store_unavailable", message, cause })
    }
    throw new VeraError({ code: "store_too_new", message: `A newer Vera wrote ${file}. Upgrade vera-agent.` })
  }

  read(): Omit<Index, "version"> {
    return existsSync(this.indexFile) ? this.decode(this.indexFile, Index) : { baseline: [], open: [] }
  }

  page({ file }: Entry): ScannedPage {
    return this.decode(join(this.pagesDir, file), ScannedPage)
  }

  /** Writes a page, which counts once an index names it. */
  stage(page: ScannedPage): Entry {
    const text = JSON.stringify(page)
    const file = `${hash("sha1", text)}.json`
    if (!existsSync(join(this.pagesDir, file))) writeAtomically.sync(join(this.pagesDir, file), text, { fsync: false })
    return { ...toKnownPage(page), file, picture: page.picture?.name }
  }

  /** Replaces the index, then removes the files that it does not name. */
  write({ baseline, unread, open }: Omit<Index, "version">): void {
    writeAtomically.sync(this.indexFile, JSON.stringify({ version: 1, baseline, unread, open }))
    const named = new Set([...baseline, ...open.flatMap((it) => it.after ?? [])].flatMap((it) => [it.file, it.picture]))
    for (const name of readdirSync(this.pagesDir))
      if (!named.has(name)) rmSync(join(this.pagesDir, name), { force: true })
  }
}

/** A baseline with some pages put in and others taken out. */
export const advance = (baseline: ReadonlyArray<Entry>, put: ReadonlyArray<Entry>, removed: ReadonlyArray<string>) => {
  const next = new Map([...baseline, ...put].map((it) => [it.pattern, it]))
  for (const pattern of removed) next.delete(pattern)
  return [...next.values()]
}
