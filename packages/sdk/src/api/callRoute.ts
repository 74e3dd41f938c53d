import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ApiError, ErrorBody, refuse } from "./ApiError.ts"
import { Content } from "./Content.ts"
import { invalidInput } from "./invalidInput.ts"
import { apiPrefix, type InputOf, type OutputOf, type Route } from "./Route.ts"
import { reasonOf } from "./reasonOf.ts"

export const csrfHeader = "x-vera-csrf"

/** The part of `fetch` that the client uses. */
export type Fetch = (
  url: string,
  request: Pick<RequestInit, "body"> & { method: string; headers: Record<string, string>; signal: AbortSignal }
) => Promise<Pick<Response, "status" | "text" | "blob"> & { readonly headers: Pick<Headers, "get"> }>

export interface Connection {
  /** The server's address, without `/api/v1`. */
  readonly url: string
  /** An API or agent token. Without one, a browser sends its session cookie. */
  readonly token?: string | undefined
  /** The workspace of a session. A token has its own. */
  readonly workspaceId?: string | undefined
  readonly fetch?: Fetch | undefined
}

const rootOf = ({ url }: Connection) => url.replace(/\/+$/, "")

/** The address of a call. For a session it names the workspace, so that it also serves as a link or a video's source. */
export const urlOf = <R extends Route>(connection: Connection, route: R, input: InputOf<R>): string => {
  const query = new URLSearchParams(connection.workspaceId ? { workspace: connection.workspaceId } : {})
  for (const key of route.places.inQuery) for (const value of [input[key] ?? []].flat()) query.append(key, `${value}`)
  const path = route.path.replace(/:(\w+)/g, (_, key) => encodeURIComponent(input[key]))
  return `${rootOf(connection)}${apiPrefix}${path}${query.size > 0 ? `?${query}` : ""}`
}

const isContent = Schema.is(Content)

const send = (connection: Connection, route: Route, input: Record<string, unknown>, signal: AbortSignal) => {
  const { inBody, hasJsonBody } = route.places
  const headers: Record<string, string> = connection.token
    ? { authorization: `Bearer ${connection.token}` }
    : { [csrfHeader]: "1" }
  let body: string | Blob | ReadableStream<Uint8Array> | undefined
  if (isContent(input.content)) {
    headers["content-type"] = input.content.type || "application/octet-stream"
    body = input.content instanceof Blob ? input.content : input.content.stream()
    if (body !== input.content) headers["content-length"] = `${input.content.size}`
  } else if (hasJsonBody) {
    headers["content-type"] = "application/json"
    body = JSON.stringify(Object.fromEntries(inBody.map((key) => [key, input[key]])))
  }
  // A redirect would drop the token or the body, and so pass for another fault.
  const request = { method: route.method, headers, body, signal, duplex: "half", redirect: "manual" } as const
  return (connection.fetch ?? fetch)(urlOf(connection, route, input), request)
}

const decodeJson = Schema.decode(Schema.parseJson())

export const callRoute = <R extends Route>(
  connection: Connection,
  route: R,
  input: InputOf<R>
): Effect.Effect<OutputOf<R>, ApiError> =>
  Effect.gen(function* () {
    const unreachable = (why: string) =>
      refuse("server_unreachable", `No Vera server answered at ${rootOf(connection)}: ${why}. Check the address.`)
    // The error of a header that cannot be sent would repeat the token.
    if (/[^!-~]/.test(connection.token ?? ""))
      return yield* refuse("token_rejected", "The token holds a space or another character that no token has.")
    const encoded = yield* Effect.mapError(
      Schema.encode(route.input, { onExcessProperty: "error" })(input),
      invalidInput
    )
    const { response, isOk, body } = yield* Effect.tryPromise({
      try: async (signal) => {
        const response = await send(connection, route, Object(encoded), signal)
        const isOk = response.status >= 200 && response.status < 300
        const isDownload = isOk && route.output.ast === Content.ast
        return { response, isOk, body: isDownload ? await response.blob() : await response.text() }
      },
      catch: (cause) => unreachable(reasonOf(cause))
    })
    if (typeof body !== "string") return body
    if (response.status === 204) return undefined
    const json = decodeJson(body)
    const read = <A, I>(schema: Schema.Schema<A, I>) =>
      Effect.mapError(Effect.flatMap(json, Schema.decodeUnknown(schema)), () =>
        unreachable(
          response.headers.get("location")
            ? `it redirects to ${response.headers.get("location")?.split("?")[0]}`
            : `the reply (HTTP ${response.status}) is from another program, or another version of Vera`
        )
      )
    return isOk ? yield* read(route.output) : yield* new ApiError(yield* read(ErrorBody))
  })
