import { openAsBlob } from "node:fs"
import { suggestNames, testName } from "@vera/core"
import type { Artifact } from "@vera/core/steps"
import { allPages, bytesOf, type Content, optional } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Failure, invalid, notFound } from "../call/ToolError.ts"
import type { Checkout } from "../checkout/Checkout.ts"
import { failedHere, followLocalRun, outcomeOf, unpassedHere } from "../checkout/followLocalRun.ts"
import { isLocalId } from "../checkout/LocalRuns.ts"
import { evidenceOf, type Failed, failureDetails } from "../reply/failureDetails.ts"
import { paged, type Reply, some } from "../reply/Reply.ts"
import { stillRunning } from "../reply/stepRunReply.ts"
import { tool } from "../Tool.ts"
import { followProposal } from "../team/followProposal.ts"
import { followRepair } from "../team/followRepair.ts"
import { failedOf, firstFound, followRun, followSuiteRun, unpassedOf } from "../team/followRun.ts"
import { followScan } from "../team/followScan.ts"
import { isId } from "../team/Team.ts"
import { cursor, described, inEnvironment, inProject, Ref, Refs, starting, timeoutMs } from "./fields.ts"

const isForServer = ({ runId }: { readonly runId: string }) => !isLocalId(runId)

const pick = <A extends { readonly name: string }>(unpassed: ReadonlyArray<A>, test: string | undefined) => {
  const found = unpassed.find(({ name }) => test === undefined || name === test)
  const advice = suggestNames(
    test ?? "",
    unpassed.map(({ name }) => name),
    "Call wait_for_run for its verdict."
  )
  return found ? Effect.succeed(found) : notFound(`No ${test ? "such " : ""}test failed in this run. ${advice}`)
}

/** A whole name means that test alone, and not also those whose paths or titles hold it. */
const filtersFor = (checkout: Checkout, wanted: ReadonlyArray<string> = []) =>
  Effect.gen(function* () {
    // The run itself says why tests cannot be listed.
    const all = wanted.length > 0 ? yield* Effect.orElseSucceed(checkout.vera().listTests(), () => []) : []
    return wanted.flatMap((name) => some(all.flatMap((it) => (testName(it) === name ? it.id : []))) ?? name)
  })

const detailsOf = (
  head: Reply,
  failed: Failed,
  { full, screenshot }: { readonly full?: boolean | undefined; readonly screenshot?: boolean | undefined },
  read: (picture: Artifact) => Effect.Effect<Content, unknown>
): Effect.Effect<Reply, Failure> => {
  const details = failureDetails(head, failed, full)
  if (!screenshot) return Effect.succeed(details)
  return Effect.gen(function* () {
    const picture = yield* Effect.fromNullable(evidenceOf(failed).find(({ kind }) => kind === "screenshot"))
    const content = yield* read(picture)
    const data = Buffer.from(yield* Effect.tryPromise(() => bytesOf(content))).toString("base64")
    return { ...details, image: { data, mimeType: picture.contentType } }
  }).pipe(Effect.orElseSucceed(() => ({ ...details, screenshot: "None is kept." })))
}

export const runTools = [
  tool("run_tests", "Run saved tests: those named, those with a tag, or all.", {
    kind: "run",
    input: {
      ...optional({
        testIds: Refs,
        tags: Refs,
        affected: described(Schema.Boolean, "Only those that the checkout's diff needs")
      }),
      ...inEnvironment,
      ...starting
    },
    isForServer: ({ testIds = [] }) => testIds.some(isId),
    *onServer({ tags, environment, affected, ...input }, team, { key: idempotencyKey }) {
      if (affected)
        return yield* invalid("The server has no diff. Call check_impact with the changed files, and name the tests.")
      const named = yield* Effect.forEach(input.testIds ?? [], (it) => team.testId(input.projectId, it))
      const [testId, another] = named
      if (testId && !another && !tags)
        return yield* followRun(
          team,
          (yield* team.api.runs.start({ testId, environment, idempotencyKey })).id,
          input.timeoutMs
        )
      const projectId = testId
        ? (yield* team.api.tests.get({ testId })).projectId
        : yield* team.projectId(input.projectId)
      const testIds =
        input.testIds || tags
          ? named
          : (yield* allPages((it) => team.api.tests.list({ projectId, ...it }))).map(({ id }) => id)
      const run = yield* team.api.suiteRuns.start({ projectId, testIds, tags, environment, idempotencyKey })
      return yield* followSuiteRun(team, run.id, input.timeoutMs)
    },
    *inCheckout({ testIds, tags, affected, environment: env, timeoutMs }, checkout, { key }) {
      const tagged = (tags ?? []).map((tag) => tag.replace(/^@?/, "@"))
      const isNarrowed = Boolean(testIds?.length || tags?.length)
      if (affected && isNarrowed) return yield* invalid("Give affected, or tests and tags, not both.")
      if ((testIds || tags) && !isNarrowed)
        return yield* invalid("The list of tests is empty. Leave it out to run all.")
      const vera = checkout.vera({ env })
      const work = affected
        ? vera.check({ run: true, local: true })
        : Effect.flatMap(filtersFor(checkout, testIds), (named) => vera.test({ filters: [...named, ...tagged] }))
      return yield* followLocalRun(checkout, yield* checkout.runs.start(key, Effect.map(work, outcomeOf)), timeoutMs)
    }
  }),

  tool("wait_for_run", 'Wait for any run to end. At timeoutMs (25000; at most 55000) it answers "running".', {
    kind: "read",
    input: { runId: Ref, timeoutMs },
    isForServer,
    *onServer({ runId, timeoutMs }, team) {
      const others = [followSuiteRun, followProposal, followRepair, followScan].map((it) => it(team, runId, timeoutMs))
      return yield* firstFound<Reply>(followRun(team, runId, timeoutMs), ...others)
    },
    *inCheckout({ runId, timeoutMs }, checkout) {
      return yield* followLocalRun(checkout, runId, timeoutMs)
    }
  }),

  tool("cancel_run", "Stop a run.", {
    kind: "stop",
    input: { runId: Ref },
    isForServer,
    *onServer({ runId }, team) {
      const { status } = yield* firstFound<{ readonly status: string }>(
        team.api.runs.cancel({ runId }),
        team.api.suiteRuns.cancel({ suiteRunId: runId })
      )
      return { runId, status }
    },
    *inCheckout({ runId }, checkout) {
      yield* checkout.runs.cancel(runId)
      return yield* followLocalRun(checkout, runId, 0)
    }
  }),

  tool("list_runs", "List runs, newest first.", {
    kind: "read",
    input: { ...optional({ status: Schema.Literal("passed", "failed", "running") }), ...inProject, cursor },
    addsServer: true,
    isForServer: ({ cursor }) => cursor !== undefined,
    *onServer({ status, cursor, ...input }, team) {
      const page = yield* team.api.runs.list({
        projectId: yield* team.projectId(input.projectId),
        status,
        cursor,
        limit: 15
      })
      return paged("runs", page, ({ id, name, status, environment, branch, createdAt }) => ({
        runId: id,
        name,
        status,
        environment,
        branch: branch ?? undefined,
        at: createdAt
      }))
    },
    *inCheckout(input, { runs }) {
      const ended = (yield* runs.recent).map(({ id, status, results, startedAtMs }) => ({
        runId: id,
        name: results.length === 1 ? results[0]?.name : `${results.length} tests`,
        status,
        at: new Date(startedAtMs).toISOString()
      }))
      const all = [...runs.running.map((runId) => ({ runId, status: "running" })), ...ended]
      return { runs: all.filter(({ status }) => status === (input.status ?? status)).slice(0, 15) }
    }
  }),

  tool("get_failure_details", "Say why a run failed, and whether the app, the test or a flake is to blame.", {
    kind: "read",
    input: {
      runId: Ref,
      ...optional({
        test: described(Ref, "Its name, in a run of several"),
        full: Schema.Boolean,
        screenshot: Schema.Boolean
      })
    },
    isForServer,
    *onServer({ runId: given, test, ...wanted }, team) {
      const ofSuiteRun = team.api.suiteRuns.get({ suiteRunId: given }).pipe(
        Effect.flatMap((it) => unpassedOf(team, it)),
        Effect.flatMap((unpassed) => pick(unpassed, test)),
        Effect.flatMap(({ id }) => team.api.runs.get({ runId: id }))
      )
      const run = yield* firstFound(team.api.runs.get({ runId: given }), ofSuiteRun)
      const runId = run.id
      if (run.finishedAt === null) return stillRunning(runId)
      if (run.status === "passed") return { runId, status: run.status, url: run.url }
      const failed = yield* failedOf(team, run)
      return yield* detailsOf({ runId }, failed, wanted, (picture) => {
        const attempt = failed.attempts.findIndex(({ artifacts }) => artifacts.includes(picture))
        return team.api.runs.artifact({ runId, attempt, name: picture.name })
      })
    },
    *inCheckout({ runId, test, ...wanted }, checkout) {
      const run = yield* checkout.runs.get(runId)
      if (!run) return stillRunning(runId)
      const unpassed = unpassedHere(run.results)
      if (unpassed.length === 0) return yield* followLocalRun(checkout, runId, 0)
      const result = yield* pick(unpassed, test)
      const head = { runId, otherFailures: unpassed.length > 1 ? unpassed.length - 1 : undefined }
      const failed = failedHere(run, result)
      return yield* detailsOf(head, failed, wanted, ({ path }) => Effect.tryPromise(() => openAsBlob(path)))
    }
  })
]
