import { api, errandSources, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { Sql } from "../database/Database.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { isOfTest } from "../history/isOfTest.ts"
import { projectRows } from "../project/projectRows.ts"
import { testRows } from "../test/testRows.ts"
import { tests } from "../test/tests.ts"
import { attachArtifact, readArtifact } from "./artifacts.ts"
import { cancelRuns } from "./endRuns.ts"
import { junitOfRun } from "./junitOf.ts"
import { onlyOnce } from "./onlyOnce.ts"
import { plannedFrom, queueRuns } from "./queueRuns.ts"
import { readTriage } from "./readTriage.ts"
import { linker, readRun, runOrigins, runStates, runSummaries } from "./runRows.ts"
import { checkScenarioBounds } from "./scenarios.ts"
import { waitFor } from "./waitFor.ts"

export const runs = implement(api.runs, {
  *start(principal, input) {
    const { testId, revision, role, ...options } = input
    const queue = Effect.fnUntraced(function* (runId: string) {
      const test = yield* testRows(principal).get(testId)
      const version = revision === undefined ? test : yield* tests.version(principal, { testId, revision })
      const environment = yield* readEnvironment(principal, test.projectId, options.environment)
      yield* queueRuns(principal, [{ ...plannedFrom({ ...version, id: testId }, environment), role }], options, {
        runId
      })
    })
    return yield* readRun(principal, yield* onlyOnce(principal, "runs.start", input, queue))
  },
  *list(principal, { testKey, limit, cursor, ...filters }) {
    yield* projectRows(principal).get(filters.projectId)
    const sql = yield* Sql
    const isNoErrand = filters.source === undefined && sql`not ${sql.in("source", errandSources)}`
    const page = yield* runSummaries(principal).page({ limit, cursor }, [filters, isNoErrand, isOfTest(sql, testKey)])
    return { ...page, items: page.items.map(yield* linker(principal, "runs")) }
  },
  *get(principal, { runId }) {
    return yield* readRun(principal, runId)
  },
  *wait(principal, { runId, ...waiting }) {
    yield* waitFor(runId, waiting, runSummaries(principal).get(runId))
    return yield* readRun(principal, runId)
  },
  *triage(principal, { runId }) {
    return yield* readTriage(principal, runId)
  },
  *cancel(principal, { runId }) {
    const { isStage, suiteRunId, status } = yield* runStates(principal).get(runId)
    // Stages make no sense without one another.
    const which = isStage && suiteRunId && ["queued", "running"].includes(status) ? { suiteRunId } : { id: runId }
    yield* cancelRuns(principal, which, `${principal.name} cancelled it.`)
    return yield* readRun(principal, runId)
  },
  *again(principal, input) {
    const queue = Effect.fnUntraced(function* (runId: string) {
      const { work, source, environmentId, testKey, revision, file, ...run } = yield* runOrigins(principal).get(
        input.runId
      )
      if (!work || !environmentId || source === "upload")
        return yield* refuse("conflict", "This run happened on another machine. Run its test there.")
      if (work.kind === "scan" || work.kind === "repair")
        return yield* refuse("conflict", `This run is a ${work.kind}, and not a test's. Ask for another ${work.kind}.`)
      if (source === "scenario") yield* checkScenarioBounds(principal)
      const environment = yield* readEnvironment(principal, run.projectId, environmentId)
      const { test: definition, role, variables, retries } = work.job
      const narrowing = work.kind === "inspect" ? work.narrowing : undefined
      const planned = { environment, source, definition, testKey, revision, file, role, variables, narrowing }
      // The commit is not carried over, since the app may have been deployed again.
      const build = { branch: run.branch ?? undefined, isDirty: run.isDirty }
      const baseUrl = run.hasOwnUrl ? work.job.environment.baseUrl : undefined
      yield* queueRuns(principal, [planned], { ...build, baseUrl, retries }, { runId })
    })
    return yield* readRun(principal, yield* onlyOnce(principal, "runs.again", input, queue))
  },
  *junit(principal, { runId }) {
    return junitOfRun(yield* readRun(principal, runId))
  },
  *artifact(principal, named) {
    return yield* readArtifact(principal, named)
  },
  *attach(principal, { content, ...named }) {
    yield* attachArtifact(principal, named, content)
  }
})
