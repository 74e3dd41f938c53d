import { VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import type { Fault } from "@vera/impact/faults"
import * as Effect from "effect/Effect"
import { batchTrials, regroupTrials } from "./groupTrials.ts"
import type { MissKind, Statuses, Trial } from "./Trial.ts"

/** Undefined if the app did not build or start. It may stop as soon as `isEnough`. */
export type RunFaults = (
  faults: ReadonlyArray<Fault>,
  tests: ReadonlyArray<string>,
  isEnough?: (statuses: Statuses) => boolean
) => Effect.Effect<Statuses | undefined, VeraError>

type Group = ReadonlyArray<Trial>
type Step = Effect.Effect<void, VeraError>

const mostTraced = 2

const halves = (group: Group) => [group.slice(0, group.length >> 1), group.slice(group.length >> 1)]
const didPass = (statuses: Statuses | undefined, test: string) => /passed|flaky|skipped/.test(statuses?.get(test) ?? "")
const didFail = (statuses: Statuses | undefined, test: string) => statuses?.get(test) === "failed"

/** Finds out, for each fault, whether it breaks a test, and whether it breaks any that it does not select. */
export class Inquiry {
  /** Tests that failed once, and then passed with the same faults. */
  readonly flaky = new Set<string>()

  /** @param tests Those that pass without a fault. One that turns out not to is taken out. */
  constructor(
    private readonly trials: Group,
    private readonly tests: Set<string>,
    private readonly runFaults: RunFaults,
    private readonly onProgress: (message: string) => void
  ) {}

  readonly complete: Step = Effect.gen(this, function* () {
    const batches = batchTrials(
      this.trials.filter((it) => !it.isUnbuildable),
      this.tests
    )
    for (const [index, batch] of batches.entries()) {
      this.onProgress(`Batch ${index + 1} of ${batches.length}: ${count(batch.length, "fault")}`)
      const selected = batch.flatMap((it) => [...it.selected]).filter((test) => this.tests.has(test))
      const chosen = new Set(selected)
      yield* this.attempt(batch, [...[...this.tests].filter((test) => !chosen.has(test)), ...chosen])
    }

    const waiting = new Set(this.trials)
    for (;;) {
      const { group, tests } = regroupTrials([...waiting], this.tests)
      const [first] = group
      if (!first) break
      this.onProgress(
        `Trying ${count(tests.length, "test")} that other faults had broken, with ${count(group.length, "fault")}`
      )
      const openCount = () => group.reduce((sum, it) => sum + this.openFor(it).length, 0)
      const before = openCount()
      yield* this.attempt(group, tests)
      if (openCount() < before) continue
      if (group.length > 1) yield* this.attempt([first], this.openFor(first))
      waiting.delete(first)
    }

    for (const trial of this.trials) {
      const untried = [...trial.selected].filter((test) => this.tests.has(test) && trial.mayBreak(test))
      if (trial.isUnbuildable || untried.length === 0 || trial.broken().size > 0) continue
      this.onProgress(`Trying a fault in ${trial.fault.path} alone`)
      yield* this.attempt([trial], untried)
    }
  })

  private openFor(trial: Trial) {
    return [...this.tests].filter((test) => trial.isOpen(test))
  }

  private run(group: Group, tests: ReadonlyArray<string>, isEnough?: (statuses: Statuses) => boolean) {
    return this.runFaults(
      group.map((it) => it.fault),
      tests,
      isEnough
    )
  }

  private attempt(group: Group, tests: ReadonlyArray<string>): Step {
    return Effect.gen(this, function* () {
      const open = tests.filter((test) => group.some((it) => it.isOpen(test)))
      const isEnough = (statuses: Statuses) =>
        open.every((test) => statuses.has(test)) &&
        group.every((it) => tests.some((test) => it.selected.has(test) && didFail(statuses, test)))
      const statuses = yield* this.run(group, tests, isEnough)
      if (!statuses) return yield* this.isolateUnbuildable(group, tests)

      const surprises: Array<string> = []
      for (const test of [...statuses.keys()].filter((it) => this.tests.has(it))) {
        if (didPass(statuses, test)) for (const trial of group) trial.cleared.add(test)
        if (!didFail(statuses, test)) continue
        if (!group.some((it) => it.selected.has(test) || it.missed.has(test))) surprises.push(test)
        for (const trial of group)
          if (trial.selected.has(test)) trial.failures.push({ test, others: group.filter((it) => it !== trial) })
      }
      // Failing tests are slow, and a few are enough to find the fault. Regrouping comes back to the rest.
      yield* this.confirm(group, group.length > 1 ? surprises.slice(0, mostTraced) : surprises, tests)

      // Playwright gives up on a test whose setup or serial sibling fails, and that failure is the one to judge.
      const [only] = group
      if (only && group.length === 1 && [...only.broken()].some((test) => didFail(statuses, test)))
        for (const test of open) if (statuses.get(test) === "cancelled") only.cleared.add(test)
    })
  }

  private isolateUnbuildable(group: Group, tests: ReadonlyArray<string>): Step {
    return Effect.gen(this, function* () {
      const [only] = group
      if (!only || group.length > 1) {
        this.onProgress(`The app does not build or start with these ${group.length} faults: splitting them`)
        for (const half of halves(group)) yield* this.attempt(half, tests)
        return
      }
      only.isUnbuildable = true
      if (only.selected.size > 0) return
      // `check` would run nothing, and so pass a change that fails the whole suite.
      const one = tests.slice(0, 1)
      if (!(yield* this.run([], one)))
        return yield* new VeraError({
          code: "audit_failed",
          message: "The app no longer builds or starts, even without a fault. Check that it can do so twice in a row."
        })
      only.isUnbuildable = !(yield* this.run(group, one))
      if (only.isUnbuildable) for (const test of this.tests) only.missed.set(test, "at-start")
    })
  }

  /** A failure counts as a miss only if it happens again with the faults, and not without them. */
  private confirm(group: Group, failed: ReadonlyArray<string>, all: ReadonlyArray<string>): Step {
    return Effect.gen(this, function* () {
      let left = failed
      for (const [tests, kind] of [
        [failed, "alone"],
        [all, "after-others"]
      ] as const) {
        if (left.length === 0) return
        this.onProgress(`Confirming the failure of ${count(left.length, "test")} that no fault selected`)
        const again = yield* this.run(group, tests)
        const repeated = left.filter((test) => didFail(again, test))
        const without = repeated.length > 0 ? yield* this.run([], tests) : undefined
        const real = repeated.filter((test) => didPass(without, test))
        yield* this.trace(group, real, kind === "alone" ? undefined : all, kind)
        left = left.filter((test) => !real.includes(test))
        if (kind === "alone" && failed.length < all.length) continue
        for (const test of left)
          if (didPass(again, test)) {
            this.flaky.add(test)
            for (const trial of group) trial.cleared.add(test)
          } else if (didFail(without, test)) this.tests.delete(test)
        return
      }
    })
  }

  /** Splits the group until each failure has its fault. One that takes several faults is a miss of none. */
  private trace(
    group: Group,
    failed: ReadonlyArray<string>,
    among: ReadonlyArray<string> | undefined,
    kind: MissKind
  ): Step {
    return Effect.gen(this, function* () {
      const [only] = group
      if (failed.length === 0 || !only) return
      if (group.length === 1) {
        for (const test of failed) only.missed.set(test, kind)
        this.onProgress(
          `A fault at ${only.fault.path}:${only.fault.line} breaks ${count(failed.length, "test")} that it does not select`
        )
        return
      }
      for (const half of halves(group)) {
        this.onProgress(`Tracing the failure: trying ${half.length} of ${group.length} faults`)
        const statuses = yield* this.run(half, among ?? failed)
        for (const test of failed) if (didPass(statuses, test)) for (const trial of half) trial.cleared.add(test)
        yield* this.trace(
          half,
          failed.filter((test) => didFail(statuses, test)),
          among,
          kind
        )
      }
    })
  }
}
