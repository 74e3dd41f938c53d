import { Facts } from "../channel/Facts.ts"

/** Taken before a test can fake it. */
const { now } = Date

/** Something that runs code on its own and can outlast the phase that made it, such as a browser context. */
export interface Lasting {
  readonly facts: Facts
  /** Brings `facts` up to date. */
  readonly settle: () => Promise<void>
}

/** A stretch of a process's time: a test's attempt, a `beforeAll` hook, or all that a worker shares. */
export class Phase {
  readonly facts = new Facts()
  readonly lasting = new Set<Lasting>()
}

/** Decides whom to credit with what happens in this process. */
export class Owners {
  /** Worker fixtures, loading and global set-up: inherited by every later test. */
  readonly shared = new Phase()
  current = this.shared
  private attempt: { readonly phase: Phase; readonly start: number } | undefined
  private readonly alive = new Set<Lasting>()
  private readonly collecting = new Set<Promise<unknown>>()

  /** Credits `lasting` to the current phase, and to every test that starts before the returned function is called. */
  adopt(lasting: Lasting): () => void {
    this.current.lasting.add(lasting)
    this.alive.add(lasting)
    return () => this.alive.delete(lasting)
  }

  /** Makes `phase` current until the returned function is first called. */
  enter(phase: Phase): () => void {
    let outer: Phase | undefined = this.current
    const start = now()
    this.current = phase
    return () => {
      if (outer) phase.facts.add("during", `${start} ${now()}`)
      if (outer && this.current === phase) this.current = outer
      outer = undefined
    }
  }

  beginAttempt(): Phase {
    this.current = new Phase()
    this.attempt = { phase: this.current, start: now() }
    for (const lasting of this.alive) this.current.lasting.add(lasting)
    return this.current
  }

  /** Hands `report` the union of what `phases` and the shared phase have seen, and what `more` resolves to. */
  collect<More>(phases: ReadonlyArray<Phase>, report: (facts: Facts, more?: More) => void, more?: Promise<More>): void {
    const { phase, start } = this.attempt ?? {}
    const owner = phase && phases.includes(phase) ? phase : this.shared
    if (start) owner.facts.add("during", `${start} ${now()}`)
    this.current = this.shared
    const all = [this.shared, ...phases]
    const lasting = [...new Set(all.flatMap((phase) => [...phase.lasting]))]
    const done = Promise.all([more, ...lasting.map((it) => it.settle())]).then(([given]) => {
      this.collecting.delete(done)
      report(
        [...all, ...lasting].reduce((union, { facts }) => union.addAll(facts.toLists()), new Facts()),
        given
      )
    })
    this.collecting.add(done)
  }

  /** Resolves when every `collect` so far has reported. */
  async collected(): Promise<void> {
    await Promise.all(this.collecting)
  }
}
