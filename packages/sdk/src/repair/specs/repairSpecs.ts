import { folderOfSuite } from "@vera/catalog"
import { plannedKey } from "@vera/core"
import { count } from "@vera/core/plain"
import { refusal } from "@vera/core/repair"
import { listTests } from "@vera/impact"
import { Overlay, repositoryScripts } from "@vera/impact/source"
import * as Effect from "effect/Effect"
import { fileRepairStore } from "../FileRepairStore.ts"
import type { Repairer } from "../Repairer.ts"
import { SpecSearch, type Subject } from "./SpecSearch.ts"
import { runTrials, withNeeded } from "./Trial.ts"

/** A run shows one lost locator of each test, so this is also the most that one test can have mended. */
const maxRounds = 8

const countOf = (subjects: ReadonlyArray<Subject>) =>
  count(new Set(subjects.map(({ id }) => id)).size, "Playwright test")

/**
 * Runs the failed tests as they are, then with the edits that their failures call for, together with every other test
 * that uses an edited locator, until no new edit comes of it.
 */
export const repairSpecs: Repairer = (failed, setting) =>
  Effect.gen(function* () {
    const { workspace, mayMutate, onProgress } = setting
    const { evidence, environment } = workspace
    const suites = workspace.suites.filter((suite) => folderOfSuite(suite) === undefined)
    const listed = listTests(suites)
    const scripts = repositoryScripts(workspace.snapshot)
    const store = fileRepairStore(workspace.root)
    const planned = [...listed.values()].flatMap(({ test, variants }) =>
      variants.map(({ suite, project }) => ({ id: test.id, variant: { suite, project }, test }))
    )
    const all = yield* Effect.forEach(planned, (it) =>
      Effect.map(store.specPass(it), (pass): Subject => ({ ...it, pass }))
    )
    const search = new SpecSearch({
      scripts,
      loads: (spec, file) => scripts.loads(spec, file),
      allUses: () => all.flatMap(({ pass }) => pass?.uses ?? []),
      isOfApp: (file) => evidence.knows("browser", file) || evidence.knows("server", file)
    })
    const whyNotRun = ({ id, variant }: Subject) => {
      const project = suites
        .find(({ config }) => config === variant.suite)
        ?.projects.find(({ name }) => name === variant.project)
      const mutating = withNeeded(listed, [id]).find(({ tags }) => tags.includes("mutating"))
      return mutating && !mayMutate(environment.baseUrl ?? project?.baseUrl)
        ? refusal(
            "mutating",
            `A proof would run ${JSON.stringify(mutating.titlePath.at(-1))} again, which is tagged mutating.`
          )
        : undefined
    }

    const failedKeys = new Set(
      failed.flatMap(({ test: { id }, result }) =>
        result.variants.flatMap((it) => (it.status === "failed" ? plannedKey({ id, variant: it }) : []))
      )
    )
    const subjects = new Set(all.filter((it) => failedKeys.has(plannedKey(it))))
    const projects = new Set(Array.from(subjects, ({ variant }) => variant.project))
    const isRunnable = (it: Subject) =>
      !it.test.isSkipped && (it.pass !== undefined || projects.has(it.variant.project))
    for (const subject of subjects) subject.refusal = whyNotRun(subject)
    const run = (some: ReadonlyArray<Subject>, mends = search.mends) =>
      runTrials(
        setting,
        some,
        new Overlay(
          scripts,
          mends.map(({ splice }) => splice)
        )
      )

    let next = [...subjects].filter((it) => !it.refusal)
    for (let round = 0; next.length > 0; round++) {
      const tried = search.mends.length
      onProgress(tried === 0 ? `Running ${countOf(next)} to see what fails` : `Proving the repairs on ${countOf(next)}`)
      const trials = yield* run(next)
      for (const subject of next)
        yield* Effect.promise(() => search.consider(subject, trials.get(plannedKey(subject)), tried))
      if (round === maxRounds) search.mends.length = tried
      const added = search.mends.slice(tried)
      const users = all.filter((it) => isRunnable(it) && added.some((mend) => search.mayUse(it, mend)))
      for (const user of users) {
        const why = whyNotRun(user)
        if (why) for (const mend of added.filter((it) => search.mayUse(user, it))) search.bar(mend, why)
      }
      const waiting = added.length > 0 ? next.filter(({ latest }) => latest?.outcome.status === "cancelled") : []
      next = [...new Set([...users.filter((it) => !whyNotRun(it)), ...waiting])]
      for (const subject of next) subjects.add(subject)
    }

    const doubtful = [...subjects].filter((it) => search.needsControl(it))
    if (doubtful.length > 0) onProgress(`Running ${countOf(doubtful)} without the repairs`)
    const controls = yield* run(doubtful, [])
    for (const subject of doubtful) subject.control = controls.get(plannedKey(subject))
    return search.conclude(
      failed.map(({ test }) => test),
      [...subjects]
    )
  })
