import { VeraError } from "@vera/core"
import type { Config } from "@vera/impact"
import * as Effect from "effect/Effect"
import { allPages } from "../api/client.ts"
import type { AppChange } from "../api/groups/radar.ts"
import { ask, insist } from "../team/ask.ts"
import { Team } from "../team/Team.ts"
import type { VeraOptions } from "../Vera.ts"
import { chooseChanges } from "./chooseChanges.ts"
import type { Accepted, AcceptOptions, RadarOptions, RadarReport, ReportedChange } from "./RadarReport.ts"

const mostReviewedAtOnce = 1000

const linkOf = (config: Config, options: VeraOptions) => {
  const team = new Team(config, options)
  return Effect.zipRight(team.count, team.link)
}

const toReported = (change: AppChange): ReportedChange => {
  const { key, cause, kind, pattern, address: url, title, summary, elements, testsAtRisk, rulesAtRisk } = change
  return {
    ...{ key, cause, kind, pattern, url, title, summary, elements, testsAtRisk, rulesAtRisk },
    ...{ before: change.before?.url, after: change.after?.url, suggestion: change.suggestion ?? undefined }
  }
}

/** Has the server scan, and waits. An interruption leaves the scan running, since others may be waiting for it too. */
export const scanOnServer = (
  config: Config,
  options: VeraOptions,
  given: RadarOptions
): Effect.Effect<RadarReport, VeraError> =>
  Effect.gen(function* () {
    if (given.reset || given.maxPages || given.samples || options.baseUrl || options.headers)
      return yield* new VeraError({
        code: "usage",
        message: "The server scans by the project's own settings. Change them there, or scan from here with --local."
      })
    const { client, projectId } = yield* linkOf(config, options)
    const started = yield* ask(client.radar.scan({ projectId, environment: options.env, role: given.role }))
    options.onProgress?.(`Scanning on the server: ${started.url}`)
    const scanId = started.id
    const scan = yield* Effect.repeat(insist(client.radar.wait({ scanId })), {
      until: ({ status }) => status !== "queued" && status !== "running"
    })
    if (scan.status !== "passed" || !scan.summary)
      return yield* new VeraError({ code: "scan_failed", message: scan.problem ?? `The scan was ${scan.status}.` })
    const changes = yield* insist(allPages((paging) => client.radar.changes({ projectId, scanId, ...paging })))
    return {
      ...{ url: scan.url, isLocal: false, role: scan.role ?? undefined, isFirst: scan.isFirst, ...scan.summary },
      durationMs: Date.parse(scan.finishedAt ?? scan.createdAt) - Date.parse(scan.createdAt),
      changes: changes.filter((it) => it.disposition !== "expected").map(toReported),
      warnings: []
    }
  }).pipe(Effect.scoped)

/** Marks changes on the server as expected. One that somebody holds for suspect must be named. */
export const acceptOnServer = (
  config: Config,
  options: VeraOptions,
  given: AcceptOptions
): Effect.Effect<Array<Accepted>, VeraError> =>
  Effect.gen(function* () {
    const { client, projectId } = yield* linkOf(config, options)
    const { lastScan } = yield* ask(client.radar.get({ projectId }))
    const { env: environment = lastScan?.environment } = options
    const { role = lastScan?.role, only = [] } = given
    const disposition = only.length > 0 ? (["unreviewed", "suspect"] as const) : (["unreviewed"] as const)
    const all = yield* ask(allPages((paging) => client.radar.changes({ projectId, disposition, ...paging })))
    const chosen = yield* chooseChanges(
      all.filter((it) => it.environment === environment && it.role === role),
      only
    )
    for (let at = 0; at < chosen.length; at += mostReviewedAtOnce) {
      const changeIds = chosen.slice(at, at + mostReviewedAtOnce).map((it) => it.id)
      yield* ask(client.radar.reviewAll({ projectId, changeIds, disposition: "expected" }))
    }
    return chosen.map(({ kind, pattern, cause }) => ({ kind, pattern, cause }))
  }).pipe(Effect.scoped)
