import type { Status } from "@vera/core"
import type { Fault } from "@vera/impact/faults"

export type Statuses = ReadonlyMap<string, Status>

/** How a missed test fails: by itself, only after other tests have run, or as the app does not start. */
export type MissKind = "alone" | "after-others" | "at-start"

/** A fault, its selection, and what runs have shown of it so far. */
export class Trial {
  /** Tests that did not fail while it was planted. */
  readonly cleared = new Set<string>()
  /** Selected tests that failed while it was planted, each with the faults that it shared those runs with. */
  readonly failures: Array<{ readonly test: string; readonly others: ReadonlyArray<Trial> }> = []
  readonly missed = new Map<string, MissKind>()
  isUnbuildable = false

  constructor(
    readonly fault: Fault,
    /** Likeliest to fail first. */
    readonly selected: ReadonlySet<string>,
    /** The selected tests, without those that are there only because others need them. */
    readonly reached: ReadonlySet<string>
  ) {}

  /** Whether it is still unknown if the test is a miss. */
  isOpen(test: string): boolean {
    return !(this.isUnbuildable || this.selected.has(test) || this.cleared.has(test) || this.missed.has(test))
  }

  mayBreak(test: string): boolean {
    return this.missed.has(test) || (this.selected.has(test) && !this.cleared.has(test))
  }

  /** The tests whose failure no other fault can account for. */
  broken(): Set<string> {
    const own = this.failures.filter(
      ({ test, others }) => this.mayBreak(test) && !others.some((it) => it.mayBreak(test))
    )
    return new Set([...own.map((it) => it.test), ...this.missed.keys()])
  }
}
