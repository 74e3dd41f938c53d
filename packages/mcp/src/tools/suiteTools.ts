import { isDeepStrictEqual } from "node:util"
import { allPages, api, Name, optional } from "@vera/sdk/api"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { invalid } from "../call/ToolError.ts"
import { capped, some } from "../reply/Reply.ts"
import { tool, unchanged } from "../Tool.ts"
import { followSuiteRun } from "../team/followRun.ts"
import type { Team } from "../team/Team.ts"
import { inEnvironment, inProject, Ref, Refs, readTest, starting, steps } from "./fields.ts"

const suiteIdOf = (team: Team, project: string | undefined, wanted: string) =>
  team.idIn(project, "suite", wanted, team.api.suites.list)
const chainIdOf = (team: Team, wanted: string) => team.idOf("chain", wanted, team.api.chains.list)
const storyIdOf = (team: Team, project: string | undefined, wanted: string) =>
  team.idIn(project, "actor scenario", wanted, team.api.actorScenarios.list)
const testOf = (team: Team, project: string | undefined, wanted: string) =>
  Effect.flatMap(team.testId(project, wanted), (testId) => team.api.tests.get({ testId }))

export const suiteTools = [
  tool("list_suites", "List suites, chains, actor scenarios and schedules.", {
    kind: "read",
    input: inProject,
    *onServer(input, team) {
      const projectId = yield* team.projectId(input.projectId)
      const suites = yield* allPages((paging) => team.api.suites.list({ projectId, ...paging }))
      const stories = yield* allPages((paging) => team.api.actorScenarios.list({ projectId, ...paging }))
      const schedules = yield* allPages((paging) => team.api.schedules.list({ projectId, ...paging }))
      return {
        suites: capped(
          suites.map(({ id, name, testIds, tags }) => ({ id, name, tests: testIds.length, tags: some(tags) }))
        ),
        chains: capped(
          (yield* allPages(team.api.chains.list)).map(({ id, name, stages }) => ({ id, name, stages: stages.length }))
        ),
        actorScenarios: capped(
          stories.map(({ id, name, stages }) => ({ id, name, roles: stages.map(({ role }) => role) }))
        ),
        schedules: capped(
          schedules.map(({ target, cron, timezone, nextAt }) => ({ ...target, cron, timezone, nextAt }))
        )
      }
    }
  }),

  tool("create_suite", "Group a server's tests, by id or tag.", {
    kind: "add",
    input: { name: Name, ...optional({ testIds: Refs, tags: Refs }), ...inProject },
    *onServer({ name, tags, ...input }, team) {
      const projectId = yield* team.projectId(input.projectId)
      const tests = yield* Effect.forEach(input.testIds ?? [], (it) => testOf(team, projectId, it))
      if (tests.length === 0 && !tags?.length) return yield* invalid("Give testIds or tags.")
      const suite = { projectId, name, tags, testIds: tests.map(({ id }) => id) }
      const preview = { name, tags, tests: capped(tests.map((it) => it.name)) }
      return yield* team.propose(api.suites.create, suite, preview, ({ id }) => ({ status: "saved", suiteId: id }))
    }
  }),

  tool("run_suite", "Run a suite.", {
    kind: "run",
    input: { suiteId: Ref, ...inEnvironment, ...starting },
    *onServer({ environment, ...input }, team, { key: idempotencyKey }) {
      const suiteId = yield* suiteIdOf(team, input.projectId, input.suiteId)
      const run = yield* team.api.suites.run({ suiteId, environment, idempotencyKey })
      return yield* followSuiteRun(team, run.id, input.timeoutMs)
    }
  }),

  tool("create_schedule", "Run one suite, chain or actor scenario on a cron timer.", {
    kind: "add",
    input: { cron: Ref, ...optional({ suiteId: Ref, chainId: Ref, scenarioId: Ref, timezone: Ref }), ...inEnvironment },
    *onServer({ cron, timezone = "UTC", environment = null, suiteId, chainId, scenarioId, ...input }, team) {
      const projectId = yield* team.projectId(input.projectId)
      const [target, another] = [
        ...(suiteId ? [{ suiteId: yield* suiteIdOf(team, projectId, suiteId) }] : []),
        ...(chainId ? [{ chainId: yield* chainIdOf(team, chainId) }] : []),
        ...(scenarioId ? [{ actorScenarioId: yield* storyIdOf(team, projectId, scenarioId) }] : [])
      ]
      if (!target || another) return yield* invalid("Give one of suiteId, chainId and scenarioId.")
      const schedule = { target, cron, timezone, environment }
      const all = yield* allPages((paging) => team.api.schedules.list({ projectId, ...paging }))
      const twin = all.find((it) => it.isEnabled && isDeepStrictEqual({ ...it, ...schedule }, it))
      if (twin) return unchanged({ scheduleId: twin.id, nextAt: twin.nextAt })
      const preview = { runs: suiteId ?? chainId ?? scenarioId, cron, timezone, environment }
      const done = ({ id, nextAt }: (typeof all)[number]) => ({ status: "saved", scheduleId: id, nextAt })
      return yield* team.propose(api.schedules.create, { projectId, ...schedule }, preview, done)
    }
  }),

  tool("create_chain", "Save a chain: tests of any projects run in turn, passing on stored values.", {
    kind: "add",
    input: { name: Name, stages: Schema.NonEmptyArray(Schema.Struct({ testId: Ref, ...inEnvironment })) },
    *onServer({ name, stages }, team) {
      const found = yield* Effect.forEach(stages, ({ testId, projectId, environment }) =>
        Effect.map(testOf(team, projectId, testId), (test) => ({ test, environment }))
      )
      const chain = { name, stages: Arr.map(found, ({ test, environment }) => ({ testId: test.id, environment })) }
      const preview = { name, stages: found.map(({ test, environment }) => ({ test: test.name, environment })) }
      return yield* team.propose(api.chains.create, chain, preview, ({ id }) => ({ status: "saved", chainId: id }))
    }
  }),

  tool("run_chain", "Run a chain.", {
    kind: "run",
    input: { chainId: Ref, ...optional({ environment: Ref }), ...starting },
    *onServer({ environment, ...input }, team, { key: idempotencyKey }) {
      const chainId = yield* chainIdOf(team, input.chainId)
      const run = yield* team.api.chains.run({ chainId, environment, idempotencyKey })
      return yield* followSuiteRun(team, run.id, input.timeoutMs)
    }
  }),

  tool(
    "create_scenario",
    "Save an actor scenario: one story, a role per stage, each a test or steps. To run steps once, use run_scenario.",
    {
      kind: "add",
      input: {
        name: Name,
        stages: Schema.NonEmptyArray(
          Schema.Struct({ role: Schema.NullOr(Name), ...optional({ testId: Ref, name: Name, steps }) })
        ),
        ...inProject
      },
      *onServer({ name, ...input }, team) {
        const projectId = yield* team.projectId(input.projectId)
        const found = yield* Effect.forEach(input.stages, ({ role, testId, ...own }, at) =>
          Effect.gen(function* () {
            if ((testId === undefined) === (own.steps === undefined))
              return yield* invalid(`Give stage ${at + 1} either testId or steps.`)
            if (testId !== undefined) {
              const test = yield* testOf(team, projectId, testId)
              return { stage: { role, testId: test.id }, shown: { role, test: test.name } }
            }
            const test = yield* readTest({ name: own.name ?? `Stage ${at + 1}`, steps: own.steps })
            return {
              stage: { role, name: test.name, steps: test.steps },
              shown: { role, steps: capped(test.steps) }
            }
          })
        )
        const story = { projectId, name, stages: Arr.map(found, ({ stage }) => stage) }
        const preview = { name, stages: found.map(({ shown }) => shown) }
        return yield* team.propose(api.actorScenarios.create, story, preview, ({ id }) => ({
          status: "saved",
          scenarioId: id
        }))
      }
    }
  ),

  tool("run_actor_scenario", "Run an actor scenario.", {
    kind: "run",
    input: { scenarioId: Ref, ...inEnvironment, ...starting },
    *onServer({ environment, ...input }, team, { key: idempotencyKey }) {
      const actorScenarioId = yield* storyIdOf(team, input.projectId, input.scenarioId)
      const run = yield* team.api.actorScenarios.run({ actorScenarioId, environment, idempotencyKey })
      return yield* followSuiteRun(team, run.id, input.timeoutMs)
    }
  })
]
