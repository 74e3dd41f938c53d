import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { repeatEvery } from "../operation/repeatEvery.ts"
import { settleRepairs } from "../repair/settleRepair.ts"
import { fireScans } from "./fireScans.ts"
import { settleScans } from "./settleScan.ts"

/** Every process does these chores. Whoever waits for a scan or a repair settles it sooner. */
export const RadarUpkeep = Layer.scopedDiscard(
  Effect.all([
    repeatEvery("5 seconds", "starting scans", fireScans),
    repeatEvery("2 seconds", "settling scans", settleScans),
    repeatEvery("2 seconds", "settling repairs", settleRepairs)
  ])
)
