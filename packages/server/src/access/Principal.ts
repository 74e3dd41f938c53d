import {
  type Access,
  type ApiError,
  apiPrefix,
  isAtLeast,
  type MemberRole,
  type Route,
  refuse,
  type TokenKind
} from "@vera/sdk/api"

/** Who acts, in which workspace. */
export interface Principal {
  readonly workspaceId: string
  readonly kind: "session" | "system" | TokenKind
  readonly role: MemberRole | "agent"
  /** As the audit log shows it: a person's address, or a token's name. */
  readonly name: string
  /** Of a session or a personal token. */
  readonly userId: string | null
  /** An agent is its token. */
  readonly tokenId: string | null
  readonly surface: "dashboard" | "api" | "mcp" | "server"
}

export interface SignedInUser {
  readonly id: string
  readonly email: string
  readonly isPlatformAdmin: boolean
  readonly sessionHash: string
}

/** Who calls a route that is outside any workspace. */
export interface Visitor {
  readonly address: string
  readonly user?: SignedInUser | undefined
  /** Hands the browser a session, or with null takes it away. */
  readonly setSession: (session: string | null) => void
}

export type CallerOf<Who extends Access> = Who extends "public"
  ? Visitor
  : Who extends "user" | "platform"
    ? Visitor & { readonly user: SignedInUser }
    : Principal

/** The server itself, as when a schedule fires. */
export const systemPrincipal = (workspaceId: string, name: string): Principal => ({
  workspaceId,
  kind: "system",
  role: "admin",
  name,
  userId: null,
  tokenId: null,
  surface: "server"
})

export const hasRole = ({ role }: Principal, least: MemberRole) => role !== "agent" && isAtLeast(role, least)

export const lacksRole = (least: MemberRole, action = "This") =>
  refuse("forbidden", `${action} needs the role ${least}${least === "owner" ? "" : " or a higher one"}.`)

export const lacksSession = (action = "This") =>
  refuse(
    "session_required",
    `${action} needs a person who is signed in: no token can do it. Sign in with POST ${apiPrefix}/session, and send its cookie.`
  )

/** Why a caller may not use a route, if so. */
export const denial = (route: Route, caller: Principal | Visitor): ApiError | undefined => {
  const { access } = route
  if (access === "public") return undefined
  if (access === "user" || access === "platform") {
    if ("workspaceId" in caller) return lacksSession()
    if (!caller.user) return refuse("unauthenticated", "Sign in first.")
    const isAllowed = access === "user" || caller.user.isPlatformAdmin
    return isAllowed ? undefined : refuse("forbidden", "Only a platform admin can do this.")
  }
  if (!("workspaceId" in caller)) return refuse("unauthenticated", "Sign in, or send a token.")
  if (caller.role === "agent")
    return access === "agent" || route.allowsAgents
      ? undefined
      : refuse("forbidden", "An agent token (vera_agent_…) only runs jobs. This needs an API token (vera_…).")
  if (access === "agent") return refuse("forbidden", "This needs an agent token (vera_agent_…).")
  if (!hasRole(caller, access)) return lacksRole(access)
  return route.needsSession && caller.tokenId !== null ? lacksSession() : undefined
}
