import { readFileSync } from "node:fs"
import { join } from "node:path"
import { folderOfSuite, secretsOf } from "@vera/catalog"
import { type LoadedTest, spliceTargets } from "@vera/catalog/steps"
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
import { isMutating } from "@vera/core/steps"
import type { Home } from "@vera/impact"
import { repairTest, runWith } from "@vera/radar/repair"
import { makeStepRunner, startApp } from "@vera/runner"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { prepareSteps } from "../steps/prepareSteps.ts"
import type { Finding, Repairer, RepairSetting } from "./Repairer.ts"

/** Most of a repair's time goes on waiting for an element that does not come. */
const defaultWorkers = 4
/** A test that is refused for one of these has shown nothing wrong with the app, so another's repair may mend it. */
const blameless = /^(no-record|asserts-nothing|passes|no-target)$/

const sharedOf = (loaded: LoadedTest, changes: ReadonlyArray<StepChange>) =>
  changes.filter(({ path }) => loaded.sourceOf(path).isShared)

/** The finding for a test whose changes are proven. */
export const toFinding = (
  root: string,
  test: TestCase,
  loaded: LoadedTest,
  changes: ReadonlyArray<StepChange>
): Finding => {
  const splices = spliceTargets(loaded, changes)
  if (!splices) {
    const message = `${changes[0]?.after} would repair it, but ${loaded.placeOf(changes[0]?.path ?? [])} is written so that it cannot be changed alone. Edit it by hand.`
    return { test, refusal: refusal("not-editable", message) }
  }
  const markLength = (file: string) => +readFileSync(join(root, file), "utf8").startsWith("\uFEFF")
  const inputs = Object.keys(loaded.test.groups ?? {}).map((name) => loaded.sourceOf(["groups", name]).document.name)
  const proven = {
    changes: changes.map(({ path, from, to, ...change }) => change),
    splices: splices.map((it) => ({ ...it, start: it.start + markLength(it.file) })),
    inputs
  }
  return { test, proven }
}

const repairHome = (
  home: Home,
  all: ReadonlyArray<TestCase>,
  failed: ReadonlyArray<TestCase>,
  setting: RepairSetting
) =>
  Effect.gen(function* () {
    const { workspace, onProgress, workers = defaultWorkers } = setting
    const { root, cwd, snapshot } = workspace
    const { environment } = home
    const envFiles = [...snapshot.ignored]
    const store = yield* RepairStore
    const inputs = new Map(all.map(({ id, file }) => [id, { file }]))
    const { steps, loaded, refused } = yield* prepareSteps({ root, cwd, home, envFiles }, inputs, { evidence: "never" })
    const redactor = secretsOf({ root, environment, envFiles })
    const runner = yield* makeStepRunner({ artifactsDir: steps.artifactsDir, workers, redactor })
    yield* startApp({ root, environment }, process.env, redactor)
    const mayMutate = setting.mayMutate(environment.baseUrl)
    const options = { runner, vault: steps.vault }

    const repairOne = ({ id, ...test }: TestCase) =>
      Effect.gen(function* () {
        const { job, folder } = steps.jobs.get(id) ?? {}
        const cannotRun: Repair = { outcome: "refused", ...refusal("cannot-run", refused.get(id)?.message ?? "") }
        if (!job) return [id, cannotRun] as const
        onProgress(`Looking for a repair: ${testName(test)}`)
        const result = yield* repairTest({ job, touches: yield* store.touches(id), mayMutate }, { ...options, folder })
        return [id, result.repair ?? cannotRun] as const
      })
    const repairs = new Map(yield* Effect.forEach(failed, repairOne, { concurrency: workers }))

    /** Why a change to a shared group is wrong for a test that was not proved with it. */
    const harmTo = (other: TestCase, changes: ReadonlyArray<StepChange>) =>
      Effect.gen(function* () {
        const [{ job, folder } = {}, source, repair] = [
          steps.jobs.get(other.id),
          loaded.get(other.id),
          repairs.get(other.id)
        ]
        const own = repair?.outcome === "proven" ? repair.changes : []
        const foreign = (source ? sharedOf(source, changes) : []).filter(
          ({ path }) => !own.some((it) => `${it.path}` === `${path}`)
        )
        if (!job || foreign.length === 0 || job.test.skip !== undefined) return undefined
        const name = `"${testName(other)}", which uses the same step group,`
        if (isMutating(job.test) && !mayMutate)
          return refusal("mutating", `${name} is tagged mutating, and must be run.`)
        const passesWith = (it: ReadonlyArray<StepChange>) =>
          Effect.map(
            runWith(job, applyChanges(job.test, it) ?? job.test, { ...options, folder }),
            (run) => run.status === "passed"
          )
        const passes = yield* passesWith([...own, ...foreign])
        if (repair?.outcome === "refused" && repair.reason !== "passes")
          return passes && !blameless.test(repair.reason)
            ? refusal("breaks-others", `${name} would pass with the repair, and must not: ${repair.message}`)
            : undefined
        return !passes && (yield* passesWith(own))
          ? refusal("breaks-others", `${name} passes without the repair and fails with it.`)
          : undefined
      })
    const harms = new Map<string, Refusal | undefined>()
    const findingOf = (test: TestCase) =>
      Effect.gen(function* () {
        const [repair, source] = [repairs.get(test.id), loaded.get(test.id)]
        if (repair?.outcome !== "proven" || !source)
          return { test, refusal: repair?.outcome === "refused" ? repair : refusal("cannot-run", "") } satisfies Finding
        const shared = sharedOf(source, repair.changes)
        const key = canonical(shared.map(({ path, to }) => [path, to]))
        if (!harms.has(key))
          harms.set(
            key,
            (yield* Effect.forEach(all, (it) => harmTo(it, shared), { concurrency: workers })).find(Boolean)
          )
        const harm = harms.get(key)
        return harm ? { test, refusal: harm } : toFinding(root, test, source, repair.changes)
      })
    return yield* Effect.forEach(failed, findingOf)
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
