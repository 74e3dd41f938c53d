import { api, optional } from "@vera/sdk/api"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { capped, pageSize } from "../reply/Reply.ts"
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
    *inCheckout({ only }, { runs }) {
      const recent = (yield* runs.recent).filter((run) => run.scenario === undefined)
      const all = recent.flatMap((run) => run.results.map((it) => ({ ...it, lastRunId: run.id })))
      const byTest = Object.values(Arr.groupBy(all, ({ id }) => id))
      const view = ([{ name, file, lastRunId }]: (typeof byTest)[number]) => ({ name, file, lastRunId })
      return {
        runsRead: recent.length,
        failing: only === "flaky" ? undefined : capped(byTest.filter(([last]) => last.status === "failed").map(view)),
        flaky:
          only === "failing"
            ? undefined
            : capped(byTest.filter((it) => it.some(({ status }) => status === "flaky")).map(view))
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
