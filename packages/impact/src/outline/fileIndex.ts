import { cacheFile } from "@vera/catalog"
import { append } from "@vera/core/plain"
import type { Snapshot } from "../git/Snapshot.ts"
import { analysisVersion } from "./Outlines.ts"

export interface IndexSpec<A> {
  readonly name: string
  /** Everything besides a file's content that its facts depend on. */
  readonly stamp?: string
  readonly paths: ReadonlyArray<string>
  /** Null for a file with no facts. Undefined for one that could not be read, which is tried again next time. */
  readonly compute: (path: string) => Promise<A | null | undefined>
  /** The keys by which `having` finds a file. */
  readonly keysOf?: (facts: A) => Iterable<string>
  /** The keys of the files whose facts no longer hold, now that these paths have come or gone. */
  readonly outdatedBy?: (paths: ReadonlyArray<string>) => Iterable<string>
}

export interface FileIndex<A> {
  get(path: string): A | undefined
  having(key: string): ReadonlyArray<string>
  all(): Map<string, A>
}

interface Header {
  readonly stamp: string
  readonly paths: ReadonlyArray<string>
  readonly keys: ReadonlyArray<string>
}

const batchSize = 200
const hashLength = 12
const smallIndex = 2000

/**
 * The cache file is lines: a header; the files' hashes, end to end; each file's facts; and for each key the positions
 * of its files. A line is parsed only when it is asked for.
 */
const readStored = (text: string | undefined, stamp: string) => {
  const lines = text?.endsWith("\n") && text.startsWith(`{"stamp":${JSON.stringify(stamp)},`) ? text.split("\n") : []
  const header: Header = JSON.parse(lines[0] ?? '{"paths":[],"keys":[]}')
  const { paths, keys } =
    lines.length === header.paths.length + header.keys.length + 3 ? header : { paths: [], keys: [] }
  const [positions, keyPositions] = [new Map<string, number>(), new Map<string, number>()]
  for (let at = 0; at < paths.length; at++) positions.set(paths[at] ?? "", at)
  for (let at = 0; at < keys.length; at++) keyPositions.set(keys[at] ?? "", 2 + paths.length + at)
  return {
    positions,
    isCurrent: (at: number, hash = "") => lines[1]?.startsWith(hash.slice(0, hashLength), at * hashLength),
    factsAt: (at: number) => lines[2 + at] ?? "null",
    having: (key: string) => lines[keyPositions.get(key) ?? -1]?.split(",").map((at) => paths[Number(at)] ?? "") ?? []
  }
}

const invert = <A, T>(entries: Iterable<readonly [T, A | null | undefined]>, { keysOf }: IndexSpec<A>) => {
  const lists = new Map<string, Array<T>>()
  for (const [item, facts] of entries) for (const key of new Set(facts ? keysOf?.(facts) : [])) append(lists, key, item)
  return lists
}

/** Facts about many files, kept in one cache file and worked out again only for those that changed. */
export const fileIndex = async <A>({ root, files }: Snapshot, spec: IndexSpec<A>): Promise<FileIndex<A>> => {
  const { paths } = spec
  const cache = cacheFile(root, `indexes/${spec.name}.txt`)
  const stamp = `${analysisVersion} ${spec.stamp}`
  const stored = readStored(cache.readText(), stamp)

  const added = paths.filter((path) => !stored.positions.has(path))
  const wanted = paths.length - added.length < stored.positions.size ? new Set(paths) : undefined
  const gone = new Set(wanted && [...stored.positions.keys()].filter((path) => !wanted.has(path)))
  const outdated = new Set([...(spec.outdatedBy?.([...added, ...gone]) ?? [])].flatMap(stored.having))
  const pending = paths.filter((path) => {
    const at = stored.positions.get(path)
    return at === undefined || outdated.has(path) || !stored.isCurrent(at, files.get(path))
  })
  const computed = new Map<string, A | null | undefined>()
  for (let start = 0; start < pending.length; start += batchSize)
    await Promise.all(
      pending.slice(start, start + batchSize).map(async (path) => computed.set(path, await spec.compute(path)))
    )

  const parsed = new Map(computed)
  const get = (path: string): A | undefined => {
    const at = gone.has(path) ? undefined : stored.positions.get(path)
    if (!parsed.has(path) && at !== undefined) parsed.set(path, JSON.parse(stored.factsAt(at)))
    return parsed.get(path) ?? undefined
  }

  // Working a few out again is quicker than rewriting a large index. A small one takes less than loading a parser.
  if (pending.length + gone.size > (paths.length > smallIndex ? paths.length / 200 : 0)) {
    const kept = paths.filter((path) => !computed.has(path) || computed.get(path) !== undefined)
    const lists = invert(
      kept.map((path, at) => [at, get(path)] as const),
      spec
    )
    const header: Header = { stamp, paths: kept, keys: [...lists.keys()] }
    const hashes = kept.map((path) => (files.get(path) ?? "").slice(0, hashLength).padEnd(hashLength))
    const facts = kept.map((path) => JSON.stringify(get(path) ?? null))
    cache.writeText(
      [JSON.stringify(header), hashes.join(""), ...facts, ...Array.from(lists.values(), String), ""].join("\n")
    )
  }

  const fresh = invert(computed, spec)
  return {
    get,
    having: (key) => [
      ...stored.having(key).filter((path) => !computed.has(path) && !gone.has(path)),
      ...(fresh.get(key) ?? [])
    ],
    all: () =>
      new Map(
        paths.flatMap((path) => {
          const facts = get(path)
          return facts ? [[path, facts] as const] : []
        })
      )
  }
}
