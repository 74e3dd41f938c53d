import * as Schema from "effect/Schema"
import { Id, Instant, Name, optional } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"

export const AuditEntry = Schema.Struct({
  id: Id,
  action: Schema.String.annotations({ description: "An operation's id, such as tests.update" }),
  actorKind: Schema.String,
  actorName: Schema.String,
  userId: Schema.NullOr(Id),
  tokenId: Schema.NullOr(Id),
  surface: Schema.String,
  details: Schema.Record({ key: Schema.String, value: Schema.Unknown }).annotations({
    description: "Ids, names and the list of the fields that were given; never a secret"
  }),
  createdAt: Instant
}).annotations({ identifier: "AuditEntry" })
export type AuditEntry = typeof AuditEntry.Type

export const audit = {
  list: route("GET /audit", "List the workspace's writes, newest first", {
    access: "admin",
    input: {
      ...optional({
        action: Name,
        subject: Id.annotations({ description: "The id of something that was written" }),
        actor: Id.annotations({ description: "The id of a user or a token" })
      }),
      ...paging
    },
    output: Page(AuditEntry)
  })
}

export const usage = {
  record: route("POST /usage", "Count one deliberate vera-agent command, or a tool call in a checkout", {
    access: "viewer",
    allowsAgents: true,
    isAudited: false,
    isAtomic: false,
    isCounted: false,
    input: {
      command: Schema.String.pipe(Schema.pattern(/^[a-z][a-z _-]{0,39}$/)).annotations({ examples: ["check"] }),
      surface: Schema.optional(
        Schema.Literal("cli", "mcp").annotations({ description: "`mcp` is a tool that ran in a checkout" })
      )
    }
  })
}
