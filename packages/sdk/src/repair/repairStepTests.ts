import { folderOfSuite, secretsOf } from "@vera/catalog"
import { type TestCase, testName } from "@vera/core"
import {
  applyChanges,
  canonical,
  type Flag,
  negativeWays,
  partsOf,
  type Refusal,
  type Repair,
  RepairStore,
  refusal,
  type StepChange,
  wayOf
} from "@vera/core/repair"
import type { Home } from "@vera/impact"
import { repairTest, runWith } from "@vera/radar/repair"
import { makeStepRunner, startApp } from "@vera/runner"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { prepareSteps } from "../steps/prepareSteps.ts"
import { ask } from "../team/ask.ts"
import type { Approved, Finding, Repairer, RepairSetting } from "./Repairer.ts"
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
  setting: RepairSetting,
  approved: ReadonlyArray<Approved>
) =>
  Effect.gen(function* () {
    const { workspace, team, onProgress, workers: concurrency = defaultWorkers } = setting
    const { root, cwd, snapshot } = workspace
    const { environment } = home
    const envFiles = [...snapshot.ignored]
    const store = yield* RepairStore
    const inputs = new Map(all.map(({ id, file }) => [id, { file }]))
    const { steps, loaded, refused } = yield* prepareSteps({ root, cwd, home, envFiles }, inputs, { evidence: "never" })
    const { jobs, vault, artifactsDir } = steps
    const redactor = secretsOf({ root, environment, envFiles })
    const runner = yield* makeStepRunner({ artifactsDir, workers: concurrency, redactor })
    const appStarted = yield* Effect.cached(startApp({ root, environment }, process.env, redactor))
    const mayMutate = setting.mayMutate(environment.baseUrl)

    /** The server has the record of a pass that it ran, or that CI uploaded. */
    const touchesOf = (testKey: string) =>
      Effect.gen(function* () {
        const own = yield* store.touches(testKey)
        if (own || !team) return own
        const shared = yield* team.attempt("the server's record of a pass was not read", 10_000, (link) =>
          ask(link.client.repairs.touches({ projectId: link.projectId, testKey }))
        )
        return shared?.touches ?? undefined
      })
    const repairOf = yield* Effect.cachedFunction((test: TestCase) =>
      Effect.gen(function* () {
        const { job, folder } = jobs.get(test.id) ?? {}
        if (!job) return cannotRun(refused.get(test.id)?.message)
        const { changes } = approved.find((it) => it.test.id === test.id) ?? {}
        if (changes) return { outcome: "proven", changes } satisfies Repair
        yield* appStarted
        onProgress(`Running ${testName(test)}`)
        const request = { job, touches: yield* touchesOf(test.id), mayMutate }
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
        yield* appStarted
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

    const negatives = new Map(Array.from(jobs, ([id, { job }]) => [id, negativeWays(job.test)]))
    /** A change with what the other tests have to say of it, whether or not they are being repaired. */
    const withFlagsOfAll = (test: TestCase, change: StepChange) =>
      Effect.gen(function* () {
        const kept = partsOf(change.to).map(wayOf)
        const dropped = partsOf(change.from)
          .map(wayOf)
          .filter((it) => !kept.includes(it))
        const flags: Array<Flag> = [...change.flags]
        for (const other of all) {
          const written = other === test ? undefined : jobs.get(other.id)?.job.test
          if (!written || written.skip !== undefined) continue
          if (dropped.some((it) => negatives.get(other.id)?.has(it))) {
            const message = `"${testName(other)}" also looks for ${change.before}, and passes if nothing is found. Edit it by hand.`
            flags.push({ kind: "context", message })
          }
          if (sharedIn(test, [change]).length === 0 || sharedIn(other, [change]).length === 0) continue
          const repair = yield* repairOf(other)
          if (repair.outcome === "proven")
            flags.push(...repair.changes.flatMap((it) => (keyOf(it) === keyOf(change) ? it.flags : [])))
        }
        return { ...change, flags }
      })

    yield* Effect.forEach(failed, repairOf, { concurrency })
    const findings = yield* Effect.forEach(failed, (test) =>
      Effect.gen(function* () {
        const [repair, source] = [yield* repairOf(test), loaded.get(test.id)]
        if (repair.outcome === "refused") return { test, refusal: repair } satisfies Finding
        const harm = yield* harmOf(sharedIn(test, repair.changes))
        if (harm) return { test, refusal: harm }
        const changes = yield* Effect.forEach(repair.changes, (it) => withFlagsOfAll(test, it))
        return source ? toFinding(root, test, source, changes) : []
      })
    )
    return findings.flat()
  }).pipe(Effect.scoped)

const repairHomes = (
  failed: ReadonlyArray<{ readonly test: TestCase }>,
  setting: RepairSetting,
  approved: ReadonlyArray<Approved>
) => {
  const { suites, homes } = setting.workspace
  const ids = new Set(failed.map(({ test }) => test.id))
  const work = suites.flatMap((suite) => {
    const home = homes.find(({ folder }) => folder === folderOfSuite(suite))
    const own = suite.tests.filter(({ id }) => ids.has(id))
    return home && own.length > 0 ? [repairHome(home, suite.tests, own, setting, approved)] : []
  })
  return Effect.map(Effect.all(work), Arr.flatten)
}

/** Repairs step tests, with each folder's app started once. */
export const repairStepTests: Repairer = (failed, setting) => repairHomes(failed, setting, [])

/** The server proves a repair on one test. An edit of a shared group is tried here on the others that use it. */
export const vetApproved = (approved: ReadonlyArray<Approved>, setting: RepairSetting) =>
  repairHomes(
    Arr.dedupeWith(approved, (a, b) => a.test.id === b.test.id),
    setting,
    approved
  )
