import type { FootprintHead, FootprintMap, LayerName, StoredMaps, Tree } from "@vera/core"
import { append } from "@vera/core/plain"
import { once } from "../once.ts"
import { decodeEntry, decodeSet } from "./encoding.ts"
import { newestRows } from "./newestRows.ts"
import { type Rows, rowsOf, union } from "./Rows.ts"

export interface Row extends FootprintHead {
  readonly position: number
  readonly layer: LayerName

  readonly tree: Tree
  readonly channels: ReadonlyArray<string>
}

interface Part {
  readonly map: FootprintMap
  readonly offset: number
  readonly encodedSets: ReadonlyArray<string>
  readonly sets: Map<number, Rows>
  readonly subjects: Map<string, Map<string, number>>
}

/** Every stored footprint, and the questions that can be put to all of them at once. */
export class Evidence {
  readonly rows: ReadonlyArray<Row>
  readonly all: Rows
  private readonly parts: Array<Part> = []
  private readonly blindRows = new Map<string, Rows>()
  private readonly entries = new Map<string, Map<string, Array<readonly [Part, number]>>>()

  constructor(layers: StoredMaps["layers"]) {
    const rows: Array<Row> = []
    for (const { name, map } of layers) {
      this.parts.push({
        map,
        offset: rows.length,
        encodedSets: map.sets.split("\n"),
        sets: new Map(),
        subjects: new Map()
      })
      for (const row of map.rows) {
        const tree = map.trees[row.tree] ?? { commit: "", dirty: {} }
        rows.push({ ...row, tree, layer: name, position: rows.length })
      }
    }
    this.rows = rows
    this.all = (1n << BigInt(rows.length)) - 1n
  }

  /** By test, how long the newest run of each of its variants took, together. */
  readonly durationsMs = once((): ReadonlyMap<string, number> => {
    const totals = new Map<string, number>()
    for (const { test, durationMs } of newestRows(this.rows)) totals.set(test, (totals.get(test) ?? 0) + durationMs)
    return totals
  })

  /** The footprints that hold a member of a subject; by default, the subject itself. */
  used(channel: string, subject: string, member = ""): Rows {
    return union(
      this.entryOf(channel, subject)
        .get(member)
        ?.map(([part, set]) => this.setOf(part, set)) ?? []
    )
  }

  /** Whether any footprint holds the subject. */
  knows(channel: string, subject: string): boolean {
    return this.parts.some((part) => this.subjectsOf(part, channel).has(subject))
  }

  members(channel: string, subject: string): Array<string> {
    return [...this.entryOf(channel, subject).keys()].filter(Boolean)
  }

  subjects(channel: string): Array<string> {
    return [...new Set(this.parts.flatMap(({ map }) => map.channels[channel]?.subjects ?? []))]
  }

  /** The footprints in which a channel is absent or incomplete. */
  blind(channel: string): Rows {
    const absent = () => rowsOf(this.rows.flatMap((row) => (row.channels.includes(channel) ? [] : row.position)))
    const rows = this.blindRows.get(channel) ?? absent() | this.used("gaps", channel)
    this.blindRows.set(channel, rows)
    return rows
  }

  private subjectsOf({ map, subjects }: Part, channel: string) {
    let found = subjects.get(channel)
    if (found) return found
    found = new Map()
    for (const name of map.channels[channel]?.subjects ?? []) found.set(name, found.size)
    subjects.set(channel, found)
    return found
  }

  private entryOf(channel: string, subject: string) {
    const key = `${channel}\n${subject}`
    let members = this.entries.get(key)
    if (members) return members
    members = new Map()
    for (const part of this.parts) {
      const entry = part.map.channels[channel]?.entries[this.subjectsOf(part, channel).get(subject) ?? -1]
      for (const [name, set] of entry ? decodeEntry(entry) : []) append(members, name, [part, set])
    }
    this.entries.set(key, members)
    return members
  }

  private setOf({ map, offset, encodedSets, sets }: Part, set: number): Rows {
    const rows = sets.get(set) ?? rowsOf(decodeSet(encodedSets[set] ?? "", map.rows.length)) << BigInt(offset)
    sets.set(set, rows)
    return rows
  }
}
