import { folderOfSuite, secretsOf } from "@vera/catalog"
import { type TestCase, testName } from "@vera/core"
import {
  applyChanges,
  canonical,
  type Refusal,
  type Repair,
  RepairStore,
  refusal,
  type StepChange
} from "@vera/core/repair"
import type { Home } from "@vera/impact"
import { repairTest, runWith } from "@vera/radar/repair"
import { makeStepRunner, startApp } from "@vera/runner"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { prepareSteps } from "../steps/prepareSteps.ts"
import type { Finding, Repairer, RepairSetting } from "./Repairer.ts"
import { toFinding } from "./toFinding.ts"

/** Most of a repair's time goes on waiting for an element that does not come. */
const defaultWorkers = 4
/** A test that is refused for one of these has shown nothing wrong with the app, so another's repair may mend it. */
const blameless = /^(no-record|asserts-nothing|no-target)$/

const cannotRun = (message = ""): Repair => ({ outcome: "refused", ...refusal("cannot-run", message) })
const keyOf = ({ path, to }: StepChange) => canonical([path, to])

const repairHome = (
  home: Home,
  all: ReadonlyArray<TestCase>,
  failed: ReadonlyArray<TestCase>,
  setting: RepairSetting
) =>
  Effect.gen(function* () {
    const { workspace, onProgress, workers: concurrency = defaultWorkers } = setting
    const { root, cwd, snapshot } = workspace
    const { environment } = home
    const envFiles = [...snapshot.ignored]
    const store = yield* RepairStore
    const inputs = new Map(all.map(({ id, file }) => [id, { file }]))
    const { steps, loaded, refused } = yield* prepareSteps({ root, cwd, home, envFiles }, inputs, { evidence: "never" })
    const { jobs, vault, artifactsDir } = steps
    const redactor = secretsOf({ root, environment, envFiles })
    const runner = yield* makeStepRunner({ artifactsDir, workers: concurrency, redactor })
    yield* startApp({ root, environment }, process.env, redactor)
    const mayMutate = setting.mayMutate(environment.baseUrl)

    const repairOf = yield* Effect.cachedFunction((test: TestCase) =>
      Effect.gen(function* () {
        const { job, folder } = jobs.get(test.id) ?? {}
        if (!job) return cannotRun(refused.get(test.id)?.message)
        onProgress(`Running ${testName(test)}`)
        const request = { job, touches: yield* store.touches(test.id), mayMutate }
        return (yield* repairTest(request, { runner, vault, folder, choose: setting.choose })).repair ?? cannotRun()
      })
    )
    const sharedIn = ({ id }: TestCase, changes: ReadonlyArray<StepChange>) =>
      changes.filter(({ path }) => loaded.get(id)?.sourceOf(path).isShared)

    /** Why changes to shared groups are wrong for a test that uses those too. */
    const harmTo = (other: TestCase, changes: ReadonlyArray<StepChange>) =>
      Effect.gen(function* () {
        const { job, folder } = jobs.get(other.id) ?? {}
        const shared = sharedIn(other, changes)
        if (!job || shared.length === 0 || job.test.skip !== undefined) return undefined
        const repair = yield* repairOf(other)
        const own = repair.outcome === "proven" ? repair.changes : []
        const foreign = shared.filter((change) => !own.some((it) => keyOf(it) === keyOf(change)))
        if (foreign.length === 0) return undefined
        const name = `"${testName(other)}", which uses the same step group,`
        const why = repair.outcome === "refused" && repair.reason !== "passes" ? repair : undefined
        if (why?.reason === "mutating") return refusal("mutating", `${name} must run too, and is tagged mutating.`)
        if (why && blameless.test(why.reason)) return undefined
        const edited = applyChanges(job.test, [...own, ...foreign]) ?? job.test
        const passes = (yield* runWith(job, edited, { runner, vault, folder })).status === "passed"
        if (why && passes) return refusal("breaks-others", `${name} would pass with it, and must not: ${why.message}`)
        return why || passes ? undefined : refusal("breaks-others", `${name} fails with the repair, and need not.`)
      })
    const harms = new Map<string, Refusal | undefined>()
    const harmOf = (changes: ReadonlyArray<StepChange>) =>
      Effect.gen(function* () {
        const key = `${changes.map(keyOf)}`
        if (!harms.has(key))
          harms.set(key, (yield* Effect.forEach(all, (it) => harmTo(it, changes), { concurrency })).find(Boolean))
        return harms.get(key)
      })

    yield* Effect.forEach(failed, repairOf, { concurrency })
    const findings = yield* Effect.forEach(failed, (test) =>
      Effect.gen(function* () {
        const [repair, source] = [yield* repairOf(test), loaded.get(test.id)]
        if (repair.outcome === "refused") return { test, refusal: repair } satisfies Finding
        const harm = yield* harmOf(sharedIn(test, repair.changes))
        return harm ? { test, refusal: harm } : source ? toFinding(root, test, source, repair.changes) : []
      })
    )
    return findings.flat()
  }).pipe(Effect.scoped)

/** Repairs step tests, with each folder's app started once. */
export const repairStepTests: Repairer = (failed, setting) => {
  const { suites, homes } = setting.workspace
  const ids = new Set(failed.map(({ test }) => test.id))
  const work = suites.flatMap((suite) => {
    const home = homes.find(({ folder }) => folder === folderOfSuite(suite))
    const own = suite.tests.filter(({ id }) => ids.has(id))
    return home && own.length > 0 ? [repairHome(home, suite.tests, own, setting)] : []
  })
  return Effect.map(Effect.all(work), Arr.flatten)
}
