import { api } from "@vera/sdk/api"
import { implement } from "../access/implement.ts"
import { UsageCounters } from "./UsageCounters.ts"

export const usage = implement(api.usage, {
  *record(principal, { command, surface = "cli" }) {
    if (principal.tokenId !== null) yield* (yield* UsageCounters).count(principal, surface, command)
  }
})
