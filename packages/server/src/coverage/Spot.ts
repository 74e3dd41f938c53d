import { type CoverageCell, CoverageStatus } from "@vera/sdk/api"

/** Tests, as footprints and as keys. A footprint's test is looked up only for the cells that are shown. */
export interface Reachers {
  readonly rows: bigint
  readonly keys: ReadonlyArray<string>
}

export interface Part {
  readonly name: string
  readonly line: number | null
  readonly reachers: Reachers
}

/** A cell of the coverage map, before its tests are counted. */
export interface Spot extends Omit<CoverageCell, "tests"> {
  /** It may leave out the footprints that are `known` already. */
  readonly reachers: (known?: bigint) => Reachers
  readonly parts: () => ReadonlyArray<Part>
}

export const together = (all: ReadonlyArray<Reachers>): Reachers => ({
  rows: all.reduce((rows, it) => rows | it.rows, 0n),
  keys: all.flatMap(({ keys }) => keys)
})

export const isReached = ({ rows, keys }: Reachers) => rows !== 0n || keys.length > 0

const rankOf = ({ status }: Spot) => CoverageStatus.literals.indexOf(status)

/** The worst status first, and within one, the largest gap. */
export const gapsFirst = (a: Spot, b: Spot) =>
  rankOf(a) - rankOf(b) || b.size - b.reached - (a.size - a.reached) || (a.name < b.name ? -1 : 1)
