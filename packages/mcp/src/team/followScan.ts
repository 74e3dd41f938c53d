import * as Effect from "effect/Effect"
import type { Reply } from "../reply/Reply.ts"
import { stillRunning } from "../reply/stepRunReply.ts"
import { defaultWaitMs } from "../tools/fields.ts"
import type { Team } from "./Team.ts"

export const followScan = (team: Team, scanId: string, timeoutMs = defaultWaitMs) =>
  Effect.map(
    team.api.radar.wait({ scanId, timeoutMs }),
    ({ status, finishedAt, isFirst, changes, problem, url }): Reply => {
      if (finishedAt === null) return stillRunning(scanId, { url })
      if (status !== "passed") return { runId: scanId, status, url, untrusted: { problem } }
      const next = isFirst ? "This first scan made the baseline." : changes > 0 ? "Call get_app_changes." : undefined
      return { runId: scanId, status: "scanned", changes, url, next }
    }
  )
