import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import { toIncomingMessage } from "@effect/platform-node/NodeHttpServerRequest"
import { allRoutes, apiPrefix, Content, type Route } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { asRefusals, type UseCase } from "../access/implement.ts"
import { denial } from "../access/Principal.ts"
import { sessionDays } from "../account/users.ts"
import { Settings } from "../settings/Settings.ts"
import { UsageCounters } from "../usage/UsageCounters.ts"
import { useCases } from "../useCases.ts"
import { identify, sessionCookie } from "./identify.ts"
import { RequestNotes } from "./observe.ts"
import { openApi } from "./openApi.ts"
import { inputReader } from "./readInput.ts"
import { downloadResponse } from "./respond.ts"

/** Identifies, decodes, calls and encodes. A caller without the right is refused before the body is read. */
const handlerOf = (useCase: UseCase) => {
  const { route } = useCase
  const readInput = inputReader(route)
  const encode = Schema.encodeSync(route.output)
  return Effect.gen(function* () {
    const [request, notes] = [yield* HttpServerRequest, yield* RequestNotes]
    notes.route = route.name
    const query = new URLSearchParams(/\?(.*)/.exec(request.url)?.[1])
    let session: string | null | undefined
    const caller = yield* asRefusals(
      identify(route, request, query.get("workspace") ?? undefined, (value) => {
        session = value
      })
    )
    if ("workspaceId" in caller) {
      notes.workspaceId = caller.workspaceId
      if (route.isCounted && (caller.kind === "personal" || caller.kind === "workspace"))
        yield* (yield* UsageCounters).count(caller, "api", route.name)
    }
    const refusal = denial(route, caller)
    if (refusal) return yield* refusal
    const output = yield* useCase(caller, yield* readInput(toIncomingMessage(request), yield* HttpRouter.params, query))
    if (route.output.ast === Content.ast) return downloadResponse(output, request.headers.range)
    const response = route.output.ast === Schema.Void.ast ? Response.empty() : Response.unsafeJson(encode(output))
    if (session === undefined) return response
    const { name, secure } = sessionCookie(yield* Settings)
    const maxAge = `${session ? sessionDays : 0} days` as const
    return Response.unsafeSetCookie(response, name, session ?? "", {
      secure,
      maxAge,
      httpOnly: true,
      sameSite: "lax",
      path: "/"
    })
  })
}

export const implemented = new Map<Route, UseCase>(
  Object.values(useCases).flatMap((group) => Object.values<UseCase>(Object(group)).map((it) => [it.route, it] as const))
)

const contract = Effect.runSync(
  Effect.cached(Effect.sync(() => Response.text(openApi(), { contentType: "application/json" })))
)

export const apiRouter = HttpRouter.fromIterable(
  allRoutes.flatMap((route) => {
    const useCase = implemented.get(route)
    return useCase ? [HttpRouter.makeRoute(route.method, `${apiPrefix}${route.path}`, handlerOf(useCase))] : []
  })
).pipe(HttpRouter.get(`${apiPrefix}/openapi.json`, contract))
