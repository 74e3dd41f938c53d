import { groupByCause } from "@vera/core/radar"
import { api, Disposition, optional } from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { capped, some } from "../reply/Reply.ts"
import { tool } from "../Tool.ts"
import { followScan } from "../team/followScan.ts"
import { asRole, cursor, inEnvironment, inProject, Ref } from "./fields.ts"

export const radarTools = [
  tool(
    "get_app_changes",
    "List the page changes that the radar saw, with the tests and rules at risk. By default, the open ones.",
    {
      kind: "read",
      input: { ...optional({ disposition: Disposition }), ...inProject, cursor },
      *onServer({ cursor, ...input }, team) {
        const projectId = yield* team.projectId(input.projectId)
        const { lastScan, changes: counts } = yield* team.api.radar.get({ projectId })
        const disposition = input.disposition ? [input.disposition] : (["unreviewed", "suspect"] as const)
        const { items, nextCursor } = yield* team.api.radar.changes({ projectId, disposition, cursor, limit: 15 })
        const changes = groupByCause(items).map((group) => {
          const [{ kind, summary, elements }] = group
          return {
            kind,
            summary: oneLine(summary),
            elements: some(
              capped(
                elements.map((it) => oneLine(it.summary, 160)),
                3
              )
            ),
            pages: group.map(({ id, pattern, disposition }) => ({ changeId: id, page: pattern, disposition })),
            testsAtRisk: some(capped([...new Set(group.flatMap((it) => it.testsAtRisk.map(({ name }) => name)))], 5)),
            rulesAtRisk: some(capped([...new Set(group.flatMap((it) => it.rulesAtRisk))], 5))
          }
        })
        return {
          lastScan: lastScan && { status: lastScan.status, at: lastScan.createdAt },
          counts,
          untrusted: { problem: lastScan?.problem ?? undefined, changes },
          cursor: nextCursor ?? undefined,
          next: lastScan ? undefined : "The app has never been scanned, so nothing is known. Call scan_app."
        }
      }
    }
  ),

  tool("scan_app", "Crawl the app now for the radar. It never clicks.", {
    kind: "run",
    input: { ...asRole, ...inEnvironment },
    *onServer({ role, environment, ...input }, team) {
      const scan = yield* team.api.radar.scan({ projectId: yield* team.projectId(input.projectId), role, environment })
      return yield* followScan(team, scan.id)
    }
  }),

  tool("review_app_changes", 'Judge radar changes. "expected" moves the baseline.', {
    kind: "edit",
    input: { changeIds: Schema.NonEmptyArray(Ref).pipe(Schema.maxItems(100)), disposition: Disposition },
    *onServer({ changeIds, disposition }, team) {
      const changes = yield* Effect.forEach(changeIds, (changeId) => team.api.radar.change({ changeId }))
      const preview = {
        disposition,
        untrusted: { changes: capped(changes.map((it) => oneLine(`${it.pattern}: ${it.summary}`))) }
      }
      const review = { projectId: changes[0].projectId, changeIds, disposition }
      return yield* team.propose(api.radar.reviewAll, review, preview, (radar) => ({
        status: "saved",
        counts: radar.changes
      }))
    }
  })
]
