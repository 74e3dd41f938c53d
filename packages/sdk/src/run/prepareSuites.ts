import { folderOfSuite } from "@vera/catalog"
import type { Suite, TestCase } from "@vera/core"
import type { Home, Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import type { PreparedSteps } from "../steps/prepareSteps.ts"
import type { RunOptions, RunPlan } from "./runTests.ts"

export const testsOf = (suite: Suite, { tests }: RunPlan) => {
  const own = new Map(suite.tests.map((test) => [test.id, test]))
  return tests?.flatMap((id): TestCase | [] => own.get(id) ?? [])
}

/** By step suite, its tests as they are to run. All are read first, so that a wrong one is told before any browser starts. */
export const prepareSuites = (workspace: Workspace, plan: RunPlan, options: RunOptions) =>
  Effect.gen(function* () {
    const { root, cwd, homes, snapshot } = workspace
    const bySuite = new Map<Suite, PreparedSteps & Pick<Home, "environment">>()
    for (const suite of workspace.suites) {
      const home = homes.find(({ folder }) => folder === folderOfSuite(suite))
      const tests = testsOf(suite, plan) ?? suite.tests
      if (!home || tests.length === 0) continue
      const { prepareSteps } = yield* Effect.promise(() => import("../steps/prepareSteps.ts"))
      const inputs = new Map(tests.map(({ id, file }) => [id, { file }]))
      const place = { root, cwd, home, envFiles: [...snapshot.ignored] }
      const prepared = plan.verifying?.prepared ?? (yield* prepareSteps(place, inputs, options))
      for (const { message } of prepared.refused.values()) options.onOutput?.(`${message}\n`)
      bySuite.set(suite, { ...prepared, environment: home.environment })
    }
    return bySuite
  })
