import type { Execution, Gap, Source } from "@vera/core"
import type { FunctionShape } from "../channel/Message.ts"
import { firstWhere } from "./firstWhere.ts"

/** What a script is made of. */
export interface MappedScript {
  readonly sources: ReadonlyArray<Source>
  readonly packages: ReadonlyArray<string>
  readonly gaps: ReadonlyArray<Gap>
  /** Set for a script that may or may not be the app's: a gap only for a test that loaded nothing that maps. */
  readonly doubt?: Gap | undefined
  /** What a generated function that ran stands for; without a shape, the whole script. */
  readonly executions: (shape: FunctionShape | undefined) => ReadonlyArray<Execution>
}

export const emptyScript: MappedScript = { sources: [], packages: [], gaps: [], executions: () => [] }

/** V8 and source maps agree on what ends a line. */
export const lineStarts = (text: string): Array<number> => {
  const starts = [0]
  for (const { index, 0: ending } of text.matchAll(/\r\n?|[\n\u2028\u2029]/g)) starts.push(index + ending.length)
  return starts
}

/** A script's code for repository files: generated offsets in order, each with its source and original position. */
export class Segments {
  private readonly offsets: Array<number> = []
  private readonly ends: Array<number> = []
  private readonly sources: Array<Source> = []
  private readonly positions: Array<number> = []
  private readonly length: number

  /** `length` is the script's. */
  constructor(length: number) {
    this.length = length
  }

  add(offset: number, source: Source, line: number, column: number): void {
    this.offsets.push(offset)
    this.sources.push(source)
    this.positions.push(line, column)
  }

  /** The segments added so far reach no further than `offset`. */
  endAt(offset: number): void {
    while (this.ends.length < this.offsets.length) this.ends.push(offset)
  }

  private firstFrom(offset: number) {
    return firstWhere(this.offsets, (it) => it >= offset)
  }

  /** The original positions between each pair of `bounds`, by source. */
  private gather(bounds: ReadonlyArray<number>) {
    const bySource = new Map<Source, Array<number>>()
    for (let pair = 0; pair < bounds.length; pair += 2) {
      const end = this.firstFrom(bounds[pair + 1] ?? 0)
      for (let at = this.firstFrom(bounds[pair] ?? 0); at < end; at++) {
        const source = this.sources[at] as Source
        const positions = bySource.get(source) ?? []
        if (positions.length === 0) bySource.set(source, positions)
        positions.push(this.positions[2 * at] ?? 0, this.positions[2 * at + 1] ?? 0)
      }
    }
    return bySource
  }

  private whole: Map<Source, Array<number>> | undefined

  emitted(source: Source): ReadonlyArray<number> {
    this.whole ??= this.gather([0, Infinity])
    return this.whole.get(source) ?? []
  }

  executions(shape: FunctionShape | undefined): Array<Execution> {
    const [start, end, ...nested] = shape ?? [0, Infinity]
    const isTopLevel = start === 0 && end >= this.length
    const first = this.firstFrom(start)
    // Code that a bundler adds has no segment, so a later one says nothing of where the function began.
    const hasEntry = !isTopLevel && (this.offsets[first] ?? Infinity) < Math.min(start + 24, nested[0] ?? end)
    const own = this.gather([start, ...nested, end])
    // In a coarse map, a short function has no segment of its own and lies within that of its statement.
    const around = this.offsets[first - 1] ?? 0
    // What follows a component's script without segments is its render function or a helper, and no part of it.
    const isAfterComponent = /\.(vue|svelte)$/.test(this.sources[first - 1]?.path ?? "")
    const isWithin = own.size === 0 && (this.ends[first - 1] ?? 0) >= end && !isAfterComponent
    return [...(isWithin ? this.gather([around, around + 1]) : own)].map(([source, positions]) => ({
      source,
      isTopLevel,
      entry: hasEntry && this.sources[first] === source ? [positions[0] ?? 0, positions[1] ?? 0] : undefined,
      positions
    }))
  }
}

/** Calls `onToken` for each word and each other sign of a text, as a source map of the text to itself would list. */
export const eachToken = (text: string, onToken: (offset: number, line: number, column: number) => void): void => {
  const starts = lineStarts(text)
  let line = 0
  for (const { index } of text.matchAll(/[\p{ID_Continue}$]+|[^\s,;)\]]/gu)) {
    while ((starts[line + 1] ?? Infinity) <= index) line++
    onToken(index, line, index - (starts[line] ?? 0))
  }
}
