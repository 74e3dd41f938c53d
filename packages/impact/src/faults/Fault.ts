import { lineFinder } from "../selectors/lineFinder.ts"

export const faultKinds = [
  ...(["function", "template", "value", "effect", "style", "data", "asset"] as const),
  ...(["selector", "route", "test", "file", "package", "config"] as const)
] as const
export type FaultKind = (typeof faultKinds)[number]

export interface Edit {
  readonly path: string
  /** Offsets into the file's decoded text. Without them, the edit is to the whole file, which need not exist. */
  readonly range?: readonly [start: number, end: number]
  /** Null deletes the file. */
  readonly text: string | null
}

/** A change that is meant to build, and to break behaviour. */
export interface Fault {
  /** The same for the same fault in the same code, whatever the seed. */
  readonly id: string
  readonly kind: FaultKind
  readonly path: string
  readonly line: number
  /** What was done. It quotes no value from the file, as a value may be a secret. */
  readonly change: string
  readonly edits: ReadonlyArray<Edit>
}

/** A place in a file's text where a fault can go, and what to put there. */
export interface Site {
  readonly start: number
  readonly end: number
  readonly text: string
  readonly change: string
}

export const insertion = (at: number, text: string, change: string): Site => ({ start: at, end: at, text, change })

export const faultsAt = (kind: FaultKind, path: string, source: string, sites: ReadonlyArray<Site>): Array<Fault> => {
  const lineOf = lineFinder(source)
  return sites.map(({ start, end, text, change }) => ({
    id: `${kind} ${path}@${start} ${change}`,
    kind,
    path,
    line: lineOf(start),
    change,
    edits: [{ path, range: [start, end], text }]
  }))
}

/** Whether two faults edit the same text, so that only one of them can be planted at a time. */
export const collide = (one: Fault, other: Fault): boolean =>
  one.edits.some((a) =>
    other.edits.some(
      (b) => a.path === b.path && (!a.range || !b.range || (a.range[0] <= b.range[1] && b.range[0] <= a.range[1]))
    )
  )
