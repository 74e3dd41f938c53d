import { testName } from "@vera/core"
import { api, optional } from "@vera/sdk/api"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { homeOf } from "../checkout/testFiles.ts"
import { capped, pageSize, some } from "../reply/Reply.ts"
import { tool } from "../Tool.ts"
import { inProject, Ref } from "./fields.ts"

export const healthTools = [
  tool("list_test_health", "List the tests that are failing or flaky of late.", {
    kind: "read",
    input: { ...optional({ only: Schema.Literal("failing", "flaky") }), ...inProject },
    addsServer: true,
    *onServer(input, team) {
      const projectId = yield* team.projectId(input.projectId)
      const list = (only: "failing" | "flaky") =>
        Effect.map(team.api.history.health({ projectId, only, limit: pageSize }), ({ items, nextCursor }) => [
          only,
          [
            ...items.map(({ testKey, name, environment, lastRunId, flakeRate, isQuarantined }) => ({
              testId: testKey,
              name,
              environment,
              lastRunId,
              flakeRate: flakeRate || undefined,
              isQuarantined: isQuarantined || undefined
            })),
            ...(nextCursor ? ["and more"] : [])
          ]
        ])
      return Object.fromEntries(
        yield* Effect.forEach(input.only ? [input.only] : (["failing", "flaky"] as const), list)
      )
    },
    *inCheckout({ only }, checkout) {
      const recent = (yield* checkout.runs.recent).filter((run) => run.scenario === undefined)
      const tests = new Map((yield* checkout.vera().listTests()).map((it) => [it.id, it]))
      const { environmentName: usual } = (yield* homeOf(checkout)).home
      // Neither a skip nor a pass in another environment ends a failure.
      const verdicts = recent.flatMap(({ id: lastRunId, environment = usual, results }) =>
        results.flatMap((it) =>
          tests.has(it.id) && /^(passed|flaky|failed)$/.test(it.status) ? { ...it, environment, lastRunId } : []
        )
      )
      const byTest = Object.values(Arr.groupBy(verdicts, ({ id, environment }) => JSON.stringify([id, environment])))
      const listed = (fits: (history: (typeof byTest)[number]) => boolean) =>
        capped(
          byTest
            .filter(fits)
            .map(([{ name, file, environment, lastRunId }]) => ({ name, file, environment, lastRunId }))
        )
      const judged = new Set(verdicts.map(({ id }) => id))
      const unknown = [...tests.values()].flatMap((it) => (judged.has(it.id) ? [] : testName(it)))
      return {
        runsRead: recent.length,
        failing: only === "flaky" ? undefined : listed(([last]) => last.status === "failed"),
        flaky: only === "failing" ? undefined : listed((all) => all.some(({ status }) => status === "flaky")),
        noVerdict: some(capped(unknown, 10))
      }
    }
  }),

  tool("quarantine_test", "Make a flaky test's failures warnings for 14 days. It still runs.", {
    kind: "edit",
    input: { testId: Ref, reason: Ref, ...inProject },
    *onServer({ testId, reason, ...input }, team) {
      const projectId = yield* team.projectId(input.projectId)
      const [known] = (yield* team.api.history.health({ projectId, testKey: testId, limit: 1 })).items
      const testKey =
        known?.testKey ?? (yield* team.api.tests.get({ testId: yield* team.testId(projectId, testId) })).id
      const preview = { test: known?.name ?? testId, reason, recent: known?.recent.slice(0, 10) }
      return yield* team.propose(api.quarantine.put, { projectId, testKey, reason }, preview, ({ expiresAt }) => ({
        status: "saved",
        expiresAt
      }))
    }
  })
]
