import { cacheFile } from "@vera/catalog"
import type { Snapshot } from "../git/Snapshot.ts"
import { analysisVersion, trusted } from "./Outlines.ts"

interface Stored<A> {
  readonly stamp: string
  readonly entries: ReadonlyArray<readonly [path: string, hash: string, facts: A]>
}

export interface IndexSpec<A> {
  readonly name: string
  /** Everything besides a file's content that its facts depend on. */
  readonly stamp?: string
  readonly paths: Iterable<string>
  /** Undefined leaves the file out, to be tried again next time. */
  readonly compute: (path: string) => Promise<A | undefined>
  /** Whether stored facts of an unchanged file still hold, given the paths that are new to the index. */
  readonly holds?: (added: ReadonlyArray<string>) => (facts: A) => boolean
}

const batchSize = 200
const shortHash = (hash = "") => hash.slice(0, 16)

/** Facts about many files, kept in one cache file and worked out again only for those that changed. */
export const fileIndex = async <A>({ root, files }: Snapshot, spec: IndexSpec<A>): Promise<Map<string, A>> => {
  const cache = cacheFile(root, `indexes/${spec.name}.json`)
  const stamp = `${analysisVersion} ${spec.stamp}`
  const stored = cache.read(trusted<Stored<A>>())
  const known = new Map(stored?.stamp === stamp ? stored.entries.map((entry) => [entry[0], entry]) : [])
  const paths = [...spec.paths]
  const holds = spec.holds?.(paths.filter((path) => !known.has(path))) ?? (() => true)
  const index = new Map<string, A>()
  const outdated: Array<string> = []
  for (const path of paths) {
    const entry = known.get(path)
    if (entry?.[1] === shortHash(files.get(path)) && holds(entry[2])) index.set(path, entry[2])
    else outdated.push(path)
  }
  for (let start = 0; start < outdated.length; start += batchSize)
    await Promise.all(
      outdated.slice(start, start + batchSize).map(async (path) => {
        const facts = await spec.compute(path)
        if (facts !== undefined) index.set(path, facts)
      })
    )
  // Working a few out again is quicker than rewriting a large index.
  if (outdated.length > index.size / 500)
    cache.write({ stamp, entries: Array.from(index, ([path, facts]) => [path, shortHash(files.get(path)), facts]) })
  return index
}
