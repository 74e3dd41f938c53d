import type { Engagement } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { Sql } from "../database/Database.ts"
import { UsageCounters } from "./UsageCounters.ts"

const omissions = [
  {
    figure: "% of PRs with a Vera check",
    reason: "A counter names no pull request, and Vera cannot see how many a repository opened."
  },
  { figure: "Time to first green", reason: "A counter holds no outcome. Overview measures it from the runs." },
  { figure: "Weekly triage actions", reason: "What signed-in people do is not counted." },
  {
    figure: "Runs per active developer",
    reason: "Only personal tokens carry a user: workspace tokens and the CLI surface carry none."
  }
]

export const readEngagement = Effect.fnUntraced(function* (days: number, workspaceId: string | undefined) {
  const sql = yield* Sql
  yield* (yield* UsageCounters).flush
  const tally = <Row extends object>(columns: string, rest: string) => sql<Row>`
    select ${sql.literal(columns)} count(*) as actions, count(*) - count(user_id) as unattributed,
      count(distinct workspace_id) as workspaces, count(distinct user_id) as users
    from usage_counters where at > now() - make_interval(days => ${days})
      ${workspaceId ? sql`and workspace_id = ${workspaceId}` : sql``} ${sql.literal(rest)}`
  const [total = { actions: 0, unattributed: 0, workspaces: 0, users: 0 }] = yield* tally<Engagement["total"]>("", "")
  return {
    total,
    bySurface: yield* tally<Engagement["bySurface"][number]>("surface,", "group by 1 order by 1"),
    byAction: yield* tally<Engagement["byAction"][number]>(
      "surface, action,",
      "group by 1, 2 order by actions desc, 1, 2 limit 200"
    ),
    byDay: yield* tally<Engagement["byDay"][number]>(
      "to_char(at at time zone 'UTC', 'YYYY-MM-DD') as day, surface,",
      "group by 1, 2 order by 1, 2"
    ),
    omissions
  }
})
