import { ReadableStream } from "node:stream/web"
import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import { toIncomingMessage } from "@effect/platform-node/NodeHttpServerRequest"
import { api, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { authenticateToken } from "../access/authenticate.ts"
import { asRefusals } from "../access/implement.ts"
import { denial } from "../access/Principal.ts"
import { projectRedactor } from "../ai/projectRedactor.ts"
import { implemented } from "../http/apiRouter.ts"
import { Listener } from "../http/Listener.ts"
import { RequestNotes } from "../http/observe.ts"
import { chunksOf } from "../http/readInput.ts"
import type { Services } from "../Services.ts"
import { UsageCounters } from "../usage/UsageCounters.ts"
import { sqlUnanswered } from "./sqlUnanswered.ts"

/** Only a bearer token will do: a session's cookie would let any page call the tools. */
const identify = Effect.fnUntraced(function* ({ origin, authorization = "" }: HttpServerRequest["headers"]) {
  const { url, publicUrl } = yield* Listener
  if (origin !== undefined && ![url, publicUrl].some((it) => new URL(it).origin === origin))
    return yield* refuse("forbidden", "A page of another origin may not call the MCP server.")
  const token = /^Bearer +(.*)/i.exec(authorization)?.[1]?.trim()
  // A client sends a variable that is not set as it is written.
  if (!token || token.startsWith("${"))
    return yield* refuse("unauthenticated", "Send an API token as `Authorization: Bearer vera_…`. Is VERA_TOKEN set?")
  const principal = yield* asRefusals(authenticateToken(token, "mcp"))
  return yield* denial(api.projects.list, principal) ?? Effect.succeed(principal)
})

const handler = Effect.gen(function* () {
  const [request, notes] = [yield* HttpServerRequest, yield* RequestNotes]
  notes.route = "mcp"
  const principal = yield* identify(request.headers)
  notes.workspaceId = principal.workspaceId
  const { answerHttp, resendSeconds, teamToolbox } = yield* Effect.promise(() => import("@vera/mcp"))
  const [services, counters] = [yield* Effect.context<Services>(), yield* UsageCounters]
  const toolbox = teamToolbox({
    id: `${principal.tokenId}`,
    unanswered: yield* sqlUnanswered(principal, resendSeconds),
    count: (tool) => counters.count(principal, "mcp", tool),
    secretsOf: (projectId) => Effect.provide(asRefusals(projectRedactor(principal, projectId)), services),
    denial: (route) => denial(route, principal),
    call: (route, input) =>
      Effect.provide(
        implemented.get(route)?.(principal, input) ?? Effect.dieMessage(`${route.name} has no use case.`),
        services
      )
  })
  const { method, headers } = request
  const incoming = toIncomingMessage(request)
  const body = method === "POST" ? ReadableStream.from(chunksOf(incoming)) : null
  const url = new URL("/api/mcp", (yield* Listener).url)
  const response = yield* answerHttp(toolbox, new Request(url, { method, headers, body, duplex: "half" }))
  incoming.resume()
  return Response.fromWeb(response)
})

export const mcpRouter = HttpRouter.empty.pipe(HttpRouter.all("/api/mcp", handler))
