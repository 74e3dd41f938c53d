import type { StepTest } from "@vera/core/steps"
import { api, Name, optional } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { invalid } from "../call/ToolError.ts"
import { followLocalRun } from "../checkout/followLocalRun.ts"
import { isLocalId, statusOf } from "../checkout/LocalRuns.ts"
import { holdsSecret, planTestFile } from "../checkout/testFiles.ts"
import { testPreview } from "../reply/testPreview.ts"
import { type Change, tool } from "../Tool.ts"
import { followRun } from "../team/followRun.ts"
import { asRole, inEnvironment, options, Ref, readTest, starting, steps } from "./fields.ts"

const renamed = (test: StepTest, name: string, tags: ReadonlyArray<string> = []): StepTest => {
  const all = [...new Set([...(test.tags ?? []), ...tags])]
  return { ...test, name, ...(all.length > 0 && { tags: all }) }
}

const withStatus = (change: Change, status: string): Change =>
  status === "passed"
    ? change
    : { ...change, preview: { ...change.preview, caution: `The scenario's status is "${status}", not "passed".` } }

export const runScenario = tool(
  "run_scenario",
  'Run steps once in a real browser as a logged-in role; saves no test. Steps look like {"action":"goto","url":"/cart"}, {"action":"fill","target":{"label":"Coupon"},"value":"X"}, {"action":"click","target":{"role":"button","name":"Pay"}}, {"action":"expect","target":{"testId":"total"},"text":"$42"}. role null is logged out.',
  {
    kind: "run",
    input: {
      steps,
      ...optional({ name: Name, baseUrl: Schema.String }),
      ...asRole,
      options,
      ...inEnvironment,
      ...starting
    },
    *onServer(input, team, { key: idempotencyKey }) {
      const { environment, baseUrl } = input
      const [definition, projectId] = [yield* readTest(input), yield* team.projectId(input.projectId)]
      const run = yield* team.api.scenarios.run({ projectId, definition, environment, baseUrl, idempotencyKey })
      return yield* followRun(team, run.id, input.timeoutMs)
    },
    *inCheckout(input, checkout, { key }) {
      const { baseUrl, environment: env, projectId: project } = input
      const test = yield* readTest(input)
      yield* checkout.checkBaseUrl(baseUrl, env)
      const work = Effect.gen(function* () {
        const steps = { value: test, name: "test" }
        const report = yield* checkout.vera({ env }).verify({ steps, baseUrl, project, label: test.name })
        const { app, warnings, environment, role, exitReason: reason, exitCode } = report
        const status = statusOf({ exitCode: exitCode === 1 ? 3 : exitCode, results: [report] })
        // The cache is a file like any other, so a secret's value that was typed into a step stays out of it.
        const scenario = (yield* checkout.secrets).isIn(JSON.stringify(test)) ? null : test
        return { status, reason, results: [report], app, warnings, environment, role, scenario }
      })
      return yield* followLocalRun(checkout, yield* checkout.runs.start(key, work), input.timeoutMs)
    }
  }
)

export const saveScenario = tool("save_scenario_as_test", "Keep a scenario's steps as a test, where it ran.", {
  kind: "add",
  input: { runId: Ref, name: Name, ...optional({ tags: Schema.Array(Name) }) },
  isForServer: ({ runId }) => !isLocalId(runId),
  *onServer({ runId, name, tags }, team) {
    const { source, work, status } = yield* team.api.runs.get({ runId })
    if (source !== "scenario" || work?.kind !== "steps")
      return yield* invalid("This run is not a scenario of the server's.")
    const preview = testPreview(renamed(work.job.test, name, tags))
    const done = (test: { id: string; name: string }) => ({ status: "saved", testId: test.id, name: test.name })
    return withStatus(yield* team.propose(api.scenarios.promote, { runId, name, tags }, preview, done), status)
  },
  *inCheckout({ runId, name, tags }, checkout) {
    const run = yield* checkout.runs.get(runId)
    if (!run) return yield* invalid("The scenario is still running. Call wait_for_run first.")
    if (run.scenario === undefined) return yield* invalid("This run is not one of run_scenario.")
    if (run.scenario === null) return yield* holdsSecret()
    return withStatus(yield* planTestFile(checkout, renamed(run.scenario, name, tags)), run.status)
  }
})
