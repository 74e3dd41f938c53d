import type { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import { csrfHeader, type Route, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { authenticateToken, enterWorkspace, userOfSession } from "../access/authenticate.ts"
import { lacksSession, type Principal, type Visitor } from "../access/Principal.ts"
import { Settings } from "../settings/Settings.ts"

/** Over https the prefix keeps a sibling host from planting the cookie. */
export const sessionCookie = ({ publicUrl }: Settings["Type"]) => {
  const secure = publicUrl?.startsWith("https:") ?? false
  return { name: secure ? "__Host-vera_session" : "vera_session", secure }
}

/** Each trusted proxy appends the address that it saw. Whatever stands before those, the client wrote. */
const addressOf = (request: HttpServerRequest, trustedProxies: number) =>
  [...(request.headers["x-forwarded-for"]?.split(",") ?? []), Option.getOrElse(request.remoteAddress, () => "")]
    .slice(-1 - trustedProxies)[0]
    ?.trim() ?? ""

/** No other site can make a browser send a header of Vera's own, since the server allows no cross-origin request. */
const isForged = ({ headers }: HttpServerRequest) =>
  headers[csrfHeader] === undefined || !["same-origin", "none", undefined].includes(headers["sec-fetch-site"])

/** Who sent a request: a bearer token if there is one, else the session cookie. */
export const identify = Effect.fnUntraced(function* (
  route: Route,
  request: HttpServerRequest,
  workspaceId: string | undefined,
  setSession: Visitor["setSession"]
) {
  const { authorization } = request.headers
  const isOutside = route.access === "public" || route.access === "user" || route.access === "platform"
  if (authorization !== undefined && /^Bearer\b/i.test(authorization) && route.access !== "public") {
    const principal: Principal = yield* authenticateToken(authorization.slice("Bearer".length).trim(), "api")
    if (isOutside) return yield* lacksSession()
    if (workspaceId === undefined || workspaceId === principal.workspaceId) return principal
    return yield* refuse("not_found", "The token belongs to another workspace.")
  }
  const settings = yield* Settings
  const session = request.cookies[sessionCookie(settings).name]
  const user = session ? yield* userOfSession(session) : undefined
  if (route.method !== "GET" && (user || route.access === "public") && isForged(request))
    return yield* refuse(
      "csrf_refused",
      `A write without a token needs the header ${csrfHeader}: 1, from Vera's own pages.`
    )
  if (user && !isOutside) return yield* enterWorkspace(user, workspaceId, !route.worksWithoutPlan)
  const visitor: Visitor = { address: addressOf(request, settings.trustedProxies), user, setSession }
  return visitor
})
