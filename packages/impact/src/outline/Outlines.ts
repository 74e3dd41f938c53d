import { readFileSync } from "node:fs"
import { join, posix } from "node:path"
import { cacheFile, trusted } from "@vera/catalog"
import * as Option from "effect/Option"
import { blobReader } from "../git/blobReader.ts"
import { blobHash, type Snapshot } from "../git/Snapshot.ts"
import type { Analyser } from "./analysers.ts"

/** Rises whenever an analyser's answer for the same text changes. */
export const analysisVersion = 7

const largestParsedBytes = 32 * 2 ** 20

/** `unavailable` content is in neither git nor the working directory: it was an uncommitted edit, since undone. */
export type Outlined<A> =
  | { readonly outline: A; readonly failure?: undefined }
  | { readonly outline?: undefined; readonly failure: "unavailable" | "unparsable"; readonly where?: string }

/** Results that one process has read or worked out. They stay true for any snapshot. */
const remembered = new Map<string, Promise<Outlined<unknown>>>()
const mostRemembered = 5000

/** The text and outlines of files, now and at any earlier content hash. */
export class Outlines {
  private readonly readBlob: (hash: string) => Promise<Buffer | undefined>

  constructor(readonly snapshot: Snapshot) {
    this.readBlob = blobReader(snapshot.root)
  }

  async text(path: string, hash = this.snapshot.files.get(path)): Promise<string | undefined> {
    if (hash === undefined) return undefined
    const read = Option.liftThrowable(() => readFileSync(join(this.snapshot.root, path)))
    const onDisk = hash === this.snapshot.files.get(path) ? Option.getOrUndefined(read()) : undefined
    // The file may have been saved again since the snapshot.
    const bytes = onDisk && blobHash(hash, onDisk) === hash ? onDisk : await this.readBlob(hash)
    return bytes && new TextDecoder().decode(bytes)
  }

  /** Whether git, or an earlier analysis, has met this content as a version of the file. */
  async hasMet(analyser: Analyser<unknown>, path: string, hash: string): Promise<boolean> {
    return Boolean(this.cacheOf(analyser, path, hash).read(trusted()) ?? (await this.readBlob(hash)))
  }

  /** The outline of a file with the given content, by default its present one. */
  of<A>(analyser: Analyser<A>, path: string, hash = this.snapshot.files.get(path)): Promise<Outlined<A>> {
    if (hash === undefined) return Promise.resolve({ failure: "unavailable" })
    const key = `${this.snapshot.root}\0${analyser.name}\0${path}\0${hash}`
    const outlined =
      (remembered.get(key) as Promise<Outlined<A>> | undefined) ?? this.throughCache(analyser, path, hash)
    if (remembered.size >= mostRemembered) remembered.clear()
    remembered.set(key, outlined)
    return outlined.then((it) => {
      if (it.failure === "unavailable") remembered.delete(key)
      return it
    })
  }

  /** Parses without keeping the result. */
  async parse<A>(analyser: Analyser<A>, path: string, text: string | undefined): Promise<Outlined<A>> {
    if (text === undefined) return { failure: "unavailable" }
    if (text.length > largestParsedBytes) return { failure: "unparsable", where: "it is over 32 MB" }
    const outline = await analyser.load()
    try {
      return { outline: outline(path, text) }
    } catch (error) {
      // A parser's message may quote the file, and the file may hold a secret.
      return { failure: "unparsable", where: /line \d+/.exec(`${error}`)?.[0] }
    }
  }

  private cacheOf({ name }: Analyser<unknown>, path: string, hash: string) {
    const key = blobHash(hash, [analysisVersion, name, posix.basename(path), hash].join("\0"))
    return cacheFile(this.snapshot.root, `outlines/${key}.json`)
  }

  private async throughCache<A>(analyser: Analyser<A>, path: string, hash: string): Promise<Outlined<A>> {
    const cache = this.cacheOf(analyser, path, hash)
    const cached = cache.read(trusted<Outlined<A>>())
    if (cached) return cached
    const outlined = await this.parse(analyser, path, await this.text(path, hash))
    if (outlined.failure !== "unavailable") cache.write(outlined)
    return outlined
  }
}
