import * as Schema from "effect/Schema"
import { Id, Instant, Name, optional } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { MemberRole, route } from "../Route.ts"

/** A personal token acts as its owner, a workspace token as nobody in particular, and an agent token only runs jobs. */
export const TokenKind = Schema.Literal("personal", "workspace", "agent")
export type TokenKind = typeof TokenKind.Type

const TokenRole = Schema.Literal("viewer", "member", "admin")

export const Token = Schema.Struct({
  id: Id,
  kind: TokenKind,
  name: Name,
  role: Schema.NullOr(TokenRole),
  userId: Schema.NullOr(Id),
  hint: Schema.String.annotations({ description: "Its last four characters" }),
  expiresAt: Schema.NullOr(Instant),
  revokedAt: Schema.NullOr(Instant),
  lastUsedAt: Schema.NullOr(Instant),
  createdAt: Instant
}).annotations({ identifier: "Token" })
export type Token = typeof Token.Type

export const tokens = {
  whoami: route("GET /whoami", "Say who the caller is, and in which workspace", {
    access: "viewer",
    allowsAgents: true,
    isCounted: false,
    output: Schema.Struct({
      kind: Schema.Literal("session", "system", ...TokenKind.literals),
      name: Schema.String,
      role: Schema.Literal(...MemberRole.literals, "agent"),
      workspaceId: Id,
      workspaceName: Schema.String
    })
  }),
  list: route("GET /tokens", "List tokens, newest first: all for an admin, else one's own and the agents'", {
    access: "viewer",
    input: { kind: Schema.optional(TokenKind), ...paging },
    output: Page(Token)
  }),
  create: route("POST /tokens", "Make a token, which is shown once. Workspace and agent tokens need an admin", {
    access: "viewer",
    needsSession: true,
    input: {
      kind: TokenKind,
      name: Name,
      ...optional({
        role: TokenRole.annotations({ description: "By default member, or viewer for a viewer" }),
        expiresAt: Instant
      })
    },
    output: Schema.Struct({ ...Token.fields, token: Schema.String }).annotations({ identifier: "NewToken" })
  }),
  revoke: route("DELETE /tokens/:tokenId", "Revoke a token. Only an admin can revoke another's", {
    access: "viewer",
    input: { tokenId: Id }
  })
}
