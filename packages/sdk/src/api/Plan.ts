import * as Schema from "effect/Schema"
import { Name, optional } from "./fields.ts"

export const Plan = Schema.Struct({
  name: Name,
  /** Tokens work everywhere with `api-access`, on MCP alone with `mcp-basic`, and not at all with neither. */
  features: Schema.Array(Schema.Literal("api-access", "mcp-basic")),
  limits: Schema.Struct(optional({ projects: Schema.NonNegativeInt, members: Schema.NonNegativeInt })),
  /** An owner may pick it. Otherwise only a platform admin can put a workspace on it. */
  isSelfServe: Schema.Boolean
}).annotations({ identifier: "Plan" })
export type Plan = typeof Plan.Type
