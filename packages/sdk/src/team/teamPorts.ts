import { type Checkout, listTests, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { allPages } from "../api/client.ts"
import { isOfUnknownCode } from "../run/isOfUnknownCode.ts"
import { runTests } from "../run/runTests.ts"
import { TestRunner } from "../run/TestRunner.ts"
import { ask } from "./ask.ts"
import { buildOf } from "./buildOf.ts"
import { SyncedFootprintStore } from "./SyncedFootprintStore.ts"
import { shareInventory } from "./shareInventory.ts"
import { shareTouches } from "./shareTouches.ts"
import type { Team } from "./Team.ts"
import { uploadResults } from "./uploadResults.ts"

/** Adds the server's quarantine to the repository's. One that cannot be read excuses nothing. */
const withQuarantine = (team: Team, workspace: Workspace) =>
  Effect.gen(function* () {
    const entries = yield* team.attempt("the server's quarantine was not read", 3000, ({ client, projectId }) =>
      ask(allPages((paging) => client.quarantine.list({ projectId, ...paging })))
    )
    const { settings, suites } = workspace
    const tests = listTests(suites)
    const shared = (entries ?? []).flatMap(({ testKey: test, reason, expiresAt }) =>
      tests.has(test) ? { test, reason, expires: expiresAt.slice(0, 10) } : []
    )
    return { ...workspace, settings: { ...settings, quarantine: [...settings.quarantine, ...shared] } }
  })

export interface Sharing {
  /** What the history calls these runs. */
  readonly name: string
  /** The server runs the step tests of a selection. */
  readonly isRemote?: boolean | undefined
}

/** With these over the local ports, maps are shared and every run enters the server's history. */
export const teamPorts = (team: Team, checkout: Checkout, { name, isRemote }: Sharing) => {
  const runHere: typeof runTests = (workspace, plan, options) =>
    Effect.gen(function* () {
      const report = yield* runTests(workspace, plan, options)
      const results = yield* uploadResults(team, report.results, {
        name,
        environment: workspace.environmentName,
        baseUrl: report.app?.urls[0],
        problem: report.doubt,
        savedMs: plan.selection?.savedMs,
        ...buildOf(workspace),
        ...(isOfUnknownCode(report.app) && { commit: undefined })
      })
      if (report.recorded)
        yield* Effect.zipRight(shareInventory(team, workspace), shareTouches(team, workspace, results))
      return { ...report, results }
    })

  const run: typeof runTests = (given, plan, options) =>
    Effect.gen(function* () {
      const workspace = yield* withQuarantine(team, given)
      const { tests, selection } = plan
      const report = yield* isRemote && tests && selection
        ? Effect.flatMap(
            Effect.promise(() => import("./runOnServer.ts")),
            ({ runOnServer }) => runOnServer(team, workspace, { ...plan, tests, selection }, options, runHere)
          )
        : runHere(workspace, plan, options)
      return { ...report, warnings: [...report.warnings, ...team.takeWarnings()] }
    })

  return Layer.mergeAll(
    SyncedFootprintStore(team, checkout),
    Layer.succeed(TestRunner, { run }),
    Layer.scopedDiscard(team.count)
  )
}
