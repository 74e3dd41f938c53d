import type { TestResult, VeraError } from "@vera/core"
import { count, firstFew } from "@vera/core/plain"
import { changesSince, isScript, readSnapshot, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import type { RunLog } from "./RunLog.ts"

/** What a user should know after a run that does not bear on its verdict: mostly, why later selections will be wide. */
export const runWarnings = (
  workspace: Workspace,
  log: RunLog,
  results: ReadonlyArray<TestResult>
): Effect.Effect<Array<string>, VeraError> =>
  Effect.gen(function* () {
    const { root, snapshot } = workspace
    const warnings: Array<string> = []
    for (const [config, scripts] of log.unmapped) {
      const { sourceMapAdvice } = yield* Effect.promise(() => import("@vera/runner"))
      const advice = sourceMapAdvice(root, new Set(snapshot.files.keys()), config)
      warnings.push(
        `No source map for ${firstFew([...scripts], 1)}, so any change to the app selects the tests that load it. ${advice}`
      )
    }
    if (log.unrecordedServers.size > 0)
      warnings.push(
        `Server code at ${[...log.unrecordedServers].join(", ")} was not recorded, so changes to it select more tests. Vera records a Node server that Playwright's webServer or an environment's "start" launches.`
      )
    const flaky = results.filter((result) => result.status === "flaky")
    if (flaky.length > 0) warnings.push(`${count(flaky.length, "test")} passed only on a retry.`)

    const after = yield* readSnapshot(root)
    const [during = []] = yield* changesSince(after, [snapshot.tree])
    const written = during.flatMap(({ path }) => (isScript(path) || after.committed.has(path) ? [] : path))
    if (written.length > 0)
      warnings.push(
        `${written.slice(0, 3).join(", ")} changed during the run. If the tests or the app write such files, add them to .gitignore: as changes, they can select every test.`
      )
    return warnings
  })
