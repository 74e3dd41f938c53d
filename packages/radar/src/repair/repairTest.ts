import type { Symptoms } from "@vera/core"
import {
  applyChanges,
  isAssertedAfter,
  judgeProof,
  judgeSymptoms,
  newSymptoms,
  type Question,
  type Refusal,
  type Repair,
  type RepairJob,
  type RepairResult,
  refusal,
  type StepChange
} from "@vera/core/repair"
import { isMutating, type StepJob, type StepRun, type StepTest } from "@vera/core/steps"
import type { LostTarget, StepRunner, StepRunOptions } from "@vera/runner"
import * as Effect from "effect/Effect"
import { proposeChange } from "./proposeChange.ts"

/** Picks the lost element among a question's `options` by its index, or none. A choice always needs a person's approval. */
export type Chooser = (question: Question) => Effect.Effect<number | undefined>

export interface RepairOptions extends Pick<StepRunOptions, "vault" | "folder"> {
  readonly runner: StepRunner
  /** Asked only where `relocate` abstains. */
  readonly choose?: Chooser | undefined
}

/** A test that has lost more targets than this is of a page that was rewritten. */
const maxChanges = 12

/** Runs a job's test in another form, once: a pass on a retry proves nothing. */
export const runWith = (
  job: StepJob,
  test: StepTest,
  { runner, choose, ...options }: RepairOptions & StepRunOptions
): Effect.Effect<StepRun> => runner.run({ ...job, test: { ...test, retries: 0 } }, options)

const runOnce = (request: RepairJob, test: StepTest, options: RepairOptions) =>
  Effect.gen(function* () {
    const findings = new Map<string, StepChange | Refusal>()
    const passes: Array<string> = []
    let symptoms: Symptoms = { pageErrors: [], failedRequests: [] }
    const onLost = async (lost: LostTarget) => {
      const key = `${lost.index} ${lost.path}`
      findings.delete(key)
      const use = passes.filter((it) => it === lost.path.join()).length
      findings.set(key, await proposeChange(request, test, lost, use))
    }
    const run = yield* runWith(request.job, test, {
      ...{ ...options, onLost, recordsTouches: true },
      onStep: ({ path, status }) => status === "passed" && passes.push(path.join()),
      onSymptoms: (all) => {
        symptoms = newSymptoms(all, request.touches?.usualSymptoms)
      }
    })
    const { failure, steps = [] } = run.attempts.at(-1) ?? {}
    const finding = failure && findings.get(`${failure.step} ${steps[failure.step]?.path}`)
    return { run, steps, failure, finding, symptoms }
  })

/** Why a run that lost no target gets no repair. */
const refusalOf = ({ status, code, message = "", attempts }: StepRun): Refusal => {
  if (status === "passed") return refusal("passes", "The test passes as it is.")
  if (code === "role_expired" || code === "login_failed") return refusal("role-expired", message)
  if (status !== "failed") return refusal("cannot-run", message)
  const kind = attempts.at(-1)?.failure?.kind
  if (kind === "target-missing" || kind === "target-ambiguous")
    return refusal("cannot-run", `The page could not be read where the test failed: ${message}`)
  return kind === "assertion"
    ? refusal("expected-value", `An assertion does not hold, and a repair never edits what is expected: ${message}`)
    : refusal("not-a-locator", `No locator is at fault: ${message}`)
}

/**
 * Runs a step test and, for each target that it has lost, finds the element again and runs it anew, until it passes or
 * a repair is refused. So the test has failed without each change, and passed with all. It edits no file.
 */
export const repairTest = (given: RepairJob, options: RepairOptions): Effect.Effect<RepairResult> =>
  Effect.gen(function* () {
    const original = given.job.test
    if (isMutating(original) && !given.mayMutate) {
      const why = refusal("mutating", "The test is tagged mutating, and a proof would run it several times.")
      const unrun = { name: original.name, status: "skipped", durationMs: 0, attempts: [], values: {} } as const
      return { ...unrun, message: why.message, repair: { outcome: "refused", ...why } }
    }
    const changes: Array<StepChange> = []
    // Only the run of the test as it stands is worth its evidence.
    const unseen: StepJob = { ...given.job, evidence: "never" }
    let request = given
    let first: StepRun | undefined
    for (;;) {
      const test = applyChanges(original, changes) ?? original
      const { run, steps, failure, finding, symptoms } = yield* runOnce(
        first ? { ...request, job: unseen } : request,
        test,
        options
      )
      first ??= run
      const asItStands = first
      const conclude = (repair: Repair): RepairResult => ({ ...asItStands, repair })
      const refuse = (why: Refusal) => conclude({ outcome: "refused", ...why })

      if (!finding || run.status !== "failed") {
        if (changes.length === 0) return refuse((failure && judgeSymptoms(symptoms)) || refusalOf(run))
        if (run.status !== "passed" && run.status !== "failed") return refuse(refusalOf(run))
        const unchecked = changes.find(({ path }) => !isAssertedAfter(test, steps, path.slice(0, -1)))?.before
        const why = judgeProof({ failure: failure && run.message, newSymptoms: symptoms, unchecked })
        return why ? refuse(why) : conclude({ outcome: "proven", changes })
      }
      const isRepairedAlready = changes.some(
        ({ path }) =>
          `${path.slice(0, -1)}` === `${steps[failure?.step ?? 0]?.path}` &&
          ("reason" in finding || `${path}` === `${finding.path}`)
      )
      if (isRepairedAlready)
        return refuse(
          refusal("still-fails", `The step runs more than once, and no one target serves each time: ${run.message}`)
        )
      if (!("reason" in finding)) {
        if (changes.push(finding) <= maxChanges) continue
        return refuse(refusal("still-fails", `The test has lost more than ${maxChanges} targets. Record it anew.`))
      }
      const { question } = finding
      const { choices = [] } = request
      const isAsked = choices.some((it) => it.locator === question?.locator)
      const index = question && options.choose && !isAsked ? yield* options.choose(question) : undefined
      const xpath = index === undefined ? undefined : question?.options[index]?.xpath
      if (!question || !xpath) return refuse(finding)
      request = { ...request, choices: [...choices, { locator: question.locator, xpath }] }
    }
  })
