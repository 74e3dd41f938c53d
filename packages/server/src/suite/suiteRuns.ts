import { api, RunDetail } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { table } from "../database/table.ts"
import { readEnvironment } from "../environment/readEnvironment.ts"
import { projectRows } from "../project/projectRows.ts"
import { cancelRuns } from "../run/endRuns.ts"
import { junitOfSuiteRun } from "../run/junitOf.ts"
import { onlyOnce } from "../run/onlyOnce.ts"
import type { Planned } from "../run/queueRuns.ts"
import { artifactLinker, linker, runStates, runSummaries } from "../run/runRows.ts"
import { waitFor } from "../run/waitFor.ts"
import { Settings } from "../settings/Settings.ts"
import { recordUpload } from "./recordUpload.ts"
import { type SuitePlan, startSuiteRun } from "./startSuiteRun.ts"
import { readSuiteRun, suiteRunPresenter, suiteRunRows } from "./suiteRunRows.ts"
import { checkTestIds, planMembers } from "./suites.ts"

const resultRows = table("runs", RunDetail.omit("url", "work", "progress"), { noun: "run" })

export const suiteRuns = implement(api.suiteRuns, {
  *start(principal, input) {
    const { projectId, name = "Selected tests", tests = [] } = input
    const plan = Effect.gen(function* () {
      const stored = yield* readEnvironment(principal, projectId, input.environment)
      const isOnServer = input.isOnServer && (yield* Settings).unsavedSteps !== "agents"
      const environment = isOnServer ? ({ ...stored, runTarget: "server" } as const) : stored
      yield* checkTestIds(principal, projectId, input.testIds)
      const saved = yield* planMembers(principal, environment, input)
      const runs = [...saved.runs, ...tests.map((test): Planned => ({ ...test, environment, source: "repository" }))]
      return { ...saved, kind: "selection", name, projectId, environment: environment.name, runs } satisfies SuitePlan
    })
    return yield* startSuiteRun(principal, input, plan)
  },
  *upload(principal, input) {
    const suiteRunId = yield* onlyOnce(principal, "suiteRuns.upload", input, (id) => recordUpload(principal, input, id))
    const runs = yield* runStates(principal).all({ suiteRunId })
    return { ...(yield* readSuiteRun(principal, suiteRunId)), runIds: runs.map(({ id }) => id) }
  },
  *list(principal, { subject, limit, cursor, ...filters }) {
    yield* projectRows(principal).get(filters.projectId)
    const page = yield* suiteRunRows(principal).page({ limit, cursor }, [filters, { subjectId: subject }])
    return { ...page, items: page.items.map(yield* suiteRunPresenter(principal)) }
  },
  *get(principal, { suiteRunId }) {
    return yield* readSuiteRun(principal, suiteRunId)
  },
  *runs(principal, { limit, cursor, ...filters }) {
    yield* suiteRunRows(principal).get(filters.suiteRunId)
    const page = yield* runSummaries(principal).page({ limit, cursor }, [filters], { isDescending: false })
    return { ...page, items: page.items.map(yield* linker(principal, "runs")) }
  },
  *wait(principal, { suiteRunId, ...waiting }) {
    return yield* waitFor(suiteRunId, waiting, readSuiteRun(principal, suiteRunId))
  },
  *cancel(principal, { suiteRunId }) {
    yield* cancelRuns(principal, { suiteRunId }, `${principal.name} cancelled it.`)
    return yield* readSuiteRun(principal, suiteRunId)
  },
  *junit(principal, { suiteRunId }) {
    const suiteRun = yield* readSuiteRun(principal, suiteRunId)
    const link = yield* artifactLinker(principal)
    const runs = yield* resultRows(principal).all({ suiteRunId })
    return junitOfSuiteRun(
      suiteRun,
      runs.map((run) => ({ ...run, result: run.result && link(run.id, run.result) }))
    )
  }
})
