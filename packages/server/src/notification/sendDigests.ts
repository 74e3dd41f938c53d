import { count } from "@vera/core/plain"
import type { NotificationRule, ProjectDigest } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { atomically, Sql } from "../database/Database.ts"
import type { InWorkspace } from "../database/table.ts"
import { radarPath } from "../radar/radarRows.ts"
import { repairsPath } from "../repair/repairRows.ts"
import { nextFiring } from "../schedule/nextFiring.ts"
import { channelRows } from "./channelRows.ts"
import { type Draft, letterOf, notificationRows, notificationRuleRows } from "./outbox.ts"
import { readDigest } from "./readDigest.ts"

export const nextDigest = ({ time, timezone }: Pick<NotificationRule, "time" | "timezone">, after: Date) => {
  const [hour, minute] = `${time}`.split(":").map(Number)
  return nextFiring({ cron: `${minute} ${hour} * * *`, timezone: `${timezone}` }, after)
}

const headings = [
  ["changes", "Changed pages"],
  ["testsAtRisk", "Tests at risk"],
  ["rulesAtRisk", "Rules at risk"],
  ["repairs", "Repairs to review"],
  ["suggestions", "New pages with no test"]
] as const

/** Few enough for a project to fit in one of Slack's sections. */
const mostListed = 5

const sectionOf = (project: ProjectDigest) => ({
  lines: [
    project.name,
    ...(project.scanProblem ? [`The last scan failed: ${project.scanProblem}`] : []),
    ...headings.flatMap(([key, heading]) => {
      const { total, first } = project[key]
      const rest = total > mostListed ? [`and ${total - mostListed} more`] : []
      return total === 0 ? [] : [`${heading} (${total})`, ...first.slice(0, mostListed).map((it) => `• ${it}`), ...rest]
    })
  ],
  links: [
    { label: "Radar", path: radarPath(project.projectId) },
    ...(project.repairs.total > 0 ? [{ label: "Repairs", path: repairsPath(project.projectId) }] : [])
  ]
})

const draftOf = (projects: ReadonlyArray<ProjectDigest>): Draft => {
  const counted = (key: "changes" | "repairs", noun: string) => {
    const total = projects.reduce((sum, project) => sum + project[key].total, 0)
    return total === 0 ? [] : [count(total, noun)]
  }
  return {
    type: "digest",
    title: `Vera: ${[...counted("changes", "changed page"), ...counted("repairs", "repair")].join(" and ")} to review`,
    sections: projects.map(sectionOf),
    data: { projects }
  }
}

const sendOne = atomically(function* () {
  const sql = yield* Sql
  const [rule] = yield* sql<NotificationRule & InWorkspace & { now: string }>`
    select *, now() from notification_rules where next_at <= now() limit 1 for no key update skip locked`
  if (!rule) return false
  // The days missed in an outage make one digest.
  yield* notificationRuleRows(rule).update(rule.id, { nextAt: Either.getOrNull(nextDigest(rule, new Date(rule.now))) })
  const projects = yield* readDigest(rule)
  if (projects.length > 0 && (yield* channelRows(rule).get(rule.channelId)).isEnabled)
    yield* notificationRows(rule).insert({ ...letterOf(rule.channelId, draftOf(projects)), nextAt: new Date(0) })
  return true
})

/** Queues each digest that is due, unless nothing is unreviewed. */
export const sendDigests = Effect.repeat(sendOne, { while: (found) => found })
