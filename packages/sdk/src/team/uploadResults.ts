import { randomUUID } from "node:crypto"
import type { TestResult } from "@vera/core"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { api } from "../api/api.ts"
import { Name } from "../api/fields.ts"
import type { InputOf } from "../api/Route.ts"
import type { RunResult } from "../api/runs/Run.ts"
import { oneLine } from "../report/printable.ts"
import { contentOf } from "../worker/contentOf.ts"
import { ask } from "./ask.ts"
import type { Team } from "./Team.ts"

export type Upload = Omit<InputOf<typeof api.suiteRuns.upload>, "projectId" | "results">

const resultsAtOnce = 5000
/** In a larger run, the steps of passes stay here, so that it fits in a request. */
const mostDetailed = 200

const toRunResult = (result: TestResult, isDetailed: boolean): RunResult => {
  const { name, status, durationMs, message, variants, run, artifacts = [] } = result
  const outcome = { status, durationMs, message }
  if (result.run || result.id.startsWith("steps:"))
    return {
      kind: "steps",
      name,
      attempts: [],
      values: {},
      ...((isDetailed || status !== "passed") && run),
      ...outcome
    }
  // Each project and attempt names its files alike.
  const named = artifacts.map((it, at) =>
    artifacts.findIndex(({ name }) => name === it.name) < at ? { ...it, name: `${at}-${it.name}` } : it
  )
  return {
    kind: "playwright",
    ...outcome,
    variants,
    symptoms: result.symptoms,
    attempts: named.length > 0 ? [{ durationMs, steps: [], artifacts: named }] : []
  }
}

const asLine = (text: string | undefined, most: number) => (text && oneLine(text, most)) || undefined

/** Adds results to the server's history with their evidence, and gives each its `url`. What fails is a warning. */
export const uploadResults = <Result extends TestResult>(
  team: Team,
  results: ReadonlyArray<Result>,
  upload: Upload
): Effect.Effect<Array<Result>> =>
  Effect.forEach(Arr.chunksOf(results, resultsAtOnce), (some, part) =>
    Effect.gen(function* () {
      const sent = some.map((it) => ({
        testKey: it.id,
        file: it.file,
        name: it.name,
        result: toRunResult(it, results.length <= mostDetailed),
        isQuarantined: it.quarantine !== undefined
      }))
      const idempotencyKey = randomUUID()
      const stored = yield* team.attempt("the history was not uploaded", 60_000, ({ client, projectId }) =>
        ask(
          client.suiteRuns.upload({
            ...upload,
            projectId,
            idempotencyKey,
            results: sent,
            name: asLine(upload.name, 160),
            environment: Schema.is(Name)(upload.environment) ? upload.environment : undefined,
            problem: asLine(upload.problem, 1900),
            savedMs: part === 0 ? upload.savedMs : undefined
          }),
          60_000
        )
      )
      if (!stored) return some
      const files = stored.runIds.flatMap((runId, at) =>
        (sent[at]?.result.attempts ?? []).flatMap(({ artifacts }, attempt) =>
          artifacts.map((artifact) => ({ runId, attempt, artifact }))
        )
      )
      yield* Effect.forEach(
        files,
        ({ artifact, ...place }) =>
          team.attempt("some evidence was not uploaded", 120_000, ({ client }) =>
            ask(
              Effect.flatMap(contentOf(artifact), (content) =>
                client.runs.attach({ ...place, name: artifact.name, content })
              ),
              120_000
            )
          ),
        { concurrency: 4, discard: true }
      )
      return some.map((it, at) => ({ ...it, url: new URL(`../runs/${stored.runIds[at]}`, stored.url).href }))
    })
  ).pipe(Effect.map(Arr.flatten))
