import { type Footprint, type FootprintHead, type FootprintMap, mapVersion, type Tree } from "@vera/core"
import { append, uniqueBy } from "@vera/core/plain"
import { decodeEntry, decodeSet, encodeEntry, encodeSet } from "./encoding.ts"
import { rowKey } from "./newestRows.ts"

const within = <K, V>(map: Map<K, V>, key: K, create: () => V): V => {
  const value = map.get(key) ?? create()
  map.set(key, value)
  return value
}

/** Numbers each distinct value in the order in which it first appears. */
const numbering = () => {
  const numbers = new Map<string, number>()
  return { of: (value: string) => within(numbers, value, () => numbers.size), values: () => [...numbers.keys()] }
}

type Row = FootprintHead & { readonly tree: Tree; readonly channels: ReadonlyArray<string> }

/** Gathers, for each member of each subject of each channel, the rows that used it. */
class Postings<A> {
  private readonly channels = new Map<string, Map<string, Map<string, Array<A>>>>()

  of(channel: string, subject: string): (member: string) => Array<A> {
    const members = within(
      within(this.channels, channel, () => new Map()),
      subject,
      () => new Map<string, Array<A>>()
    )
    return (member) => within(members, member, () => [])
  }

  pack(rows: ReadonlyArray<Row>, toSet: (posted: Array<A>) => string): FootprintMap {
    const [sets, trees] = [numbering(), numbering()]
    const treeNumbers = new Map<Tree, number>()
    const channels = Array.from(this.channels, ([channel, bySubject]) => {
      const [subjects, entries]: [Array<string>, Array<string>] = [[], []]
      for (const [subject, members] of bySubject) {
        const kept = Array.from(members, ([name, posted]) => [name, toSet(posted)] as const).filter(([, set]) => set)
        if (kept.length === 0) continue
        subjects.push(subject)
        entries.push(encodeEntry(kept.map(([name, set]) => [name, sets.of(set)])))
      }
      return [channel, { subjects, entries }] as const
    })
    const numbered = rows.map((row) => ({
      ...row,
      tree: within(treeNumbers, row.tree, () => trees.of(JSON.stringify(row.tree)))
    }))
    return {
      version: mapVersion,
      trees: trees.values().map((tree): Tree => JSON.parse(tree)),
      rows: numbered,
      sets: sets.values().join("\n"),
      channels: Object.fromEntries(channels)
    }
  }
}

/** Packs footprints as they arrive, so that none has to be kept. */
export const mapBuilder = () => {
  const postings = new Postings<number>()
  const rows: Array<Row> = []
  return {
    add({ channels, ...head }: Footprint): void {
      const position = rows.push({ ...head, channels: Object.keys(channels) }) - 1
      for (const [channel, subjects] of Object.entries(channels))
        for (const [subject, members] of subjects) {
          const posted = postings.of(channel, subject)
          for (const member of new Set(members).add("")) posted(member).push(position)
        }
    },
    build: (): FootprintMap => postings.pack(rows, encodeSet)
  }
}

export const packMap = (footprints: Iterable<Footprint>): FootprintMap => {
  const builder = mapBuilder()
  for (const footprint of footprints) builder.add(footprint)
  return builder.build()
}

/** Each edit to an environment's variables would otherwise leave a footprint behind for good. */
const mostConditions = 4

/**
 * The newest footprint of each variant of each test that `keep` accepts, under each of the latest conditions that it
 * ran in. Of two equally new, the later map's wins.
 */
export const mergeMaps = (
  maps: ReadonlyArray<FootprintMap>,
  keep = (_: FootprintMap["rows"][number]) => true
): FootprintMap => {
  const byVariant = new Map<string, Array<{ row: FootprintMap["rows"][number]; map: FootprintMap }>>()
  for (const map of maps) for (const row of map.rows) if (keep(row)) append(byVariant, rowKey(row), { row, map })
  // Neighbours in a file use much the same code, which makes for long runs.
  const winners = [...byVariant]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, all]) => {
      const newest = uniqueBy(
        all.sort((a, b) => a.row.recordedAtMs - b.row.recordedAtMs),
        ({ row }) => row.conditions ?? ""
      )
      return newest.sort((a, b) => b.row.recordedAtMs - a.row.recordedAtMs).slice(0, mostConditions)
    })
  const positions = new Map(winners.map(({ row }, position) => [row, position]))

  const postings = new Postings<number>()
  const stored: Array<{ text: string; places: ReadonlyArray<number | undefined> }> = []
  for (const map of maps) {
    const [first, places] = [stored.length, map.rows.map((row) => positions.get(row))]
    for (const text of map.sets.split("\n")) stored.push({ text, places })
    for (const [channel, { subjects, entries }] of Object.entries(map.channels))
      for (const [index, subject] of subjects.entries()) {
        const posted = postings.of(channel, subject)
        for (const [member, set] of decodeEntry(entries[index] ?? "")) posted(member).push(first + set)
      }
  }
  const join = (sets: ReadonlyArray<number>): string => {
    const moved: Array<number> = []
    for (const set of sets) {
      const { text = "", places = [] } = stored[set] ?? {}
      for (const at of decodeSet(text, places.length)) {
        const place = places[at]
        if (place !== undefined) moved.push(place)
      }
    }
    return encodeSet(new Int32Array(moved).sort())
  }
  const joined = new Map<string, string>()
  return postings.pack(
    winners.flatMap(({ row, map }) => map.trees.slice(row.tree, row.tree + 1).map((tree) => ({ ...row, tree }))),
    (sets) => within(joined, sets.join(), () => join(sets))
  )
}
