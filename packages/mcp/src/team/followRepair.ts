import * as Effect from "effect/Effect"
import type { Reply } from "../reply/Reply.ts"
import { afterProof, serverRepairView } from "../reply/repairView.ts"
import { stillRunning } from "../reply/stepRunReply.ts"
import { defaultWaitMs } from "../tools/fields.ts"
import type { Team } from "./Team.ts"

export const followRepair = (team: Team, repairId: string, timeoutMs = defaultWaitMs) =>
  Effect.map(team.api.repairs.wait({ repairId, timeoutMs }), (repair): Reply => {
    const { status } = repair
    if (status === "proving") return stillRunning(repairId)
    const next = status === "staged" || status === "refused" ? afterProof(status === "staged") : undefined
    return { status, untrusted: { repairs: [serverRepairView(repair)] }, next }
  })
