import { FootprintStore, type Report, VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import { analyse, type Checkout, type FaultKind, faultKinds, loadProject } from "@vera/impact"
import { controlFault, drawFaults } from "@vera/impact/faults"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type { Ports } from "../Vera.ts"
import type { AuditReport, FaultReport } from "./AuditReport.ts"
import { explainMiss } from "./explainMiss.ts"
import { Inquiry } from "./Inquiry.ts"
import { judgeAudit } from "./judgeAudit.ts"
import { Rig, staleBuildAdvice } from "./Rig.ts"
import { scratchCopy } from "./scratchCopy.ts"
import { Trial } from "./Trial.ts"

export interface AuditOptions {
  /** How many faults to plant. By default, 20. */
  readonly faults?: number | undefined
  /** The same seed draws the same faults from the same code. By default, 1. */
  readonly seed?: number | undefined
  readonly kinds?: ReadonlyArray<FaultKind> | undefined
  /** The ids of faults not to plant, such as those of an earlier audit. */
  readonly skip?: ReadonlyArray<string> | undefined
  /** Passes over faults that select more than this share of the suite: they cost the most, and can miss the least. */
  readonly widestShare?: number | undefined
  /** A shell command that builds the app. It runs before each run of the tests, in the copy of `cwd`. */
  readonly build?: string | undefined
  /** For the whole audit, which then reports what it has found. By default, 30 minutes. */
  readonly timeoutMs?: number | undefined
}

type Project = Effect.Effect.Success<ReturnType<typeof loadProject>>

const failure = (message: string) => new VeraError({ code: "audit_failed", message })

/** Where no caught fault shows that edits reach the running app, a fault that cannot go unnoticed has to. */
const proveEditsArrive = (rig: Rig, project: Project, trials: ReadonlyArray<Trial>, tests: ReadonlySet<string>) =>
  Effect.forEach(
    [
      ["browser", "server"],
      ["server", "browser"]
    ] as const,
    ([side, otherSide]) =>
      Effect.gen(function* () {
        const { evidence } = project
        const isProof = (trial: Trial) =>
          evidence.knows(side, trial.fault.path) &&
          !evidence.knows(otherSide, trial.fault.path) &&
          trial.broken().size > 0
        const control = trials.some(isProof) ? undefined : yield* Effect.promise(() => controlFault(project, side))
        if (!control) return
        const hasFailure = (statuses: ReadonlyMap<string, string>) => [...statuses.values()].includes("failed")
        const statuses = yield* rig.run([control], [...tests], hasFailure)
        if (statuses && !hasFailure(statuses))
          return yield* failure(`No test fails even when all of the ${side}'s code throws. ${staleBuildAdvice}`)
      })
  )

/** Plants faults in a scratch copy, and measures which failing tests selection would leave out. */
export const auditMap = (
  checkout: Checkout,
  ports: (checkout: Checkout) => Layer.Layer<Ports>,
  options: AuditOptions,
  onProgress: (message: string) => void = () => {}
): Effect.Effect<AuditReport, VeraError, FootprintStore> =>
  Effect.gen(function* () {
    const { faults: wanted = 20, seed = 1, kinds = faultKinds, widestShare = 1, timeoutMs = 1_800_000 } = options
    const deadlineMs = Date.now() + timeoutMs
    const outOfTime = `The audit did not finish within ${timeoutMs / 1000} s. Raise --timeout, or lower --faults.`
    const inTime = <A, R>(step: Effect.Effect<A, VeraError, R>) =>
      Effect.timeoutOption(step, Math.max(0, deadlineMs - Date.now()))
    const selections = new Map<Trial, Report | undefined>()

    const prepare = Effect.gen(function* () {
      onProgress("Copying the working directory")
      const maps = yield* Effect.flatMap(FootprintStore, (store) => store.load)
      const rig = new Rig(checkout, yield* scratchCopy(checkout.root), ports, maps, options.build)
      onProgress("Running the suite without a fault")
      const baseline = yield* rig.baseline
      const tests = new Set(baseline.results.flatMap((it) => (it.status === "passed" ? it.id : [])))
      if (tests.size === 0) return yield* failure(`No test passes without a fault. ${baseline.exitReason}`)

      const [project, unchanged] = yield* rig.inWorkspace((it) =>
        Effect.all([loadProject(it), analyse(it, { base: "HEAD" })])
      )
      const faults = drawFaults(project, { seed, kinds: [...new Set(kinds)], skip: new Set(options.skip) })
      onProgress(`Drawing ${count(wanted, "fault")}, and selecting tests for each`)
      while (selections.size < wanted) {
        const { done, value: fault } = yield* Effect.promise(() => faults.next())
        if (done) break
        const selection = yield* rig.select(fault)
        const chosen = selection?.tests.filter((test) => tests.has(test.id)) ?? []
        if (chosen.length > tests.size * widestShare) continue
        const reached = chosen.filter((test) => test.reasons.some((it) => it.kind !== "needed"))
        const trial = new Trial(fault, new Set(chosen.map((it) => it.id)), new Set(reached.map((it) => it.id)))
        trial.isUnbuildable = !selection
        selections.set(trial, selection)
      }
      if (selections.size === 0)
        return yield* failure("There is no place for a fault of these kinds. Try other --kinds.")
      return { rig, baseline, tests, project, always: unchanged.tests.filter((it) => tests.has(it.id)) }
    })
    const prepared = yield* inTime(prepare)
    if (Option.isNone(prepared)) return yield* failure(outOfTime)
    const { rig, baseline, tests, project, always } = prepared.value

    const trials = [...selections.keys()]
    const inquiry = new Inquiry(trials, tests, (...args) => rig.run(...args), onProgress)
    // From here on, what has been found is worth reporting whatever goes wrong.
    const problems = yield* inTime(
      Effect.zipRight(inquiry.complete, proveEditsArrive(rig, project, trials, tests))
    ).pipe(
      Effect.match({ onSuccess: (it) => (Option.isNone(it) ? [outOfTime] : []), onFailure: (error) => [error.message] })
    )

    const named = baseline.results.map(({ id, name, file }) => ({ id, name, file }))
    const faults = trials.map((trial): FaultReport => {
      const { edits: _, ...fault } = trial.fault
      const change = selections.get(trial)?.changes.find((it) => it.path === fault.path)
      const broke = [...trial.broken()].filter((test) => tests.has(test)).length
      const hasSurvived = [...tests].every((test) => trial.cleared.has(test))
      return {
        ...fault,
        effect: change?.effect ?? (selections.get(trial) ? "inert" : "global"),
        selected: [...trial.selected].filter((test) => tests.has(test)).length,
        outcome: trial.isUnbuildable ? "unbuildable" : broke > 0 ? "caught" : hasSurvived ? "survived" : "unfinished",
        broke,
        unchecked: [...tests].filter((test) => trial.isOpen(test)).length,
        missed: named.flatMap((test) => {
          const kind = tests.has(test.id) && trial.missed.get(test.id)
          return kind ? { ...test, cause: explainMiss(project.evidence, change, test.id, kind) } : []
        })
      }
    })
    const [{ reasons: [whyAlways] = [] } = {}] = always
    const warnings = [
      ...baseline.warnings,
      ...(whyAlways
        ? [
            `${count(always.length, "test")} would be selected for any change: ${whyAlways.path ?? "one"}: ${whyAlways.detail}.`
          ]
        : []),
      ...named.flatMap(({ id, name, file }) =>
        inquiry.flaky.has(id)
          ? `${file} › ${name} failed once and then passed, so it counts as flaky and not as a miss.`
          : []
      )
    ]
    return {
      seed,
      totalTests: tests.size,
      setAside: named.filter((test) => !tests.has(test.id)),
      runs: rig.runs,
      ...judgeAudit(faults, tests.size, problems),
      faults,
      warnings
    }
  }).pipe(Effect.scoped)
