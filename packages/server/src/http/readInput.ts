import type { IncomingMessage } from "node:http"
import { ReadableStream } from "node:stream/web"
import { decodeSteps } from "@vera/catalog/steps"
import { type ApiError, type Content, invalidInput, type Route, refuse, refuseDeepNesting } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { isRecord } from "effect/Predicate"
import * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"

const tooLarge = ({ maxBodyBytes }: Route) =>
  refuse("body_too_large", `The body is over this route's limit of ${maxBodyBytes / 2 ** 20} MiB.`)

/** Leaving early must not close the socket, which has a refusal to carry. */
export const chunksOf = (request: IncomingMessage): AsyncIterable<Buffer> =>
  request.iterator({ destroyOnReturn: false })

const utf8 = new TextDecoder("utf-8", { fatal: true })

/** By events, which cost a small request a fraction of what an iterator does. */
const readBody = (route: Route, request: IncomingMessage) =>
  Effect.async<Buffer, ApiError>((resume) => {
    const chunks: Array<Buffer> = []
    let size = 0
    const onData = (chunk: Buffer) => {
      size += chunk.length
      if (size <= route.maxBodyBytes) return void chunks.push(chunk)
      request.off("data", onData)
      resume(tooLarge(route))
    }
    request
      .on("data", onData)
      .on("end", () => resume(Effect.succeed(Buffer.concat(chunks))))
      .on("error", () => resume(refuse("invalid_request", "The body broke off.")))
  })

const parseBody = (bytes: Buffer): Effect.Effect<object, ApiError> =>
  Effect.try({
    try: (): unknown => (bytes.length === 0 ? {} : JSON.parse(utf8.decode(bytes))),
    // The parser's own message quotes the body.
    catch: () => refuse("invalid_request", "The body is not JSON in UTF-8.")
  }).pipe(Effect.filterOrFail(isRecord, () => refuse("invalid_request", "The body must be a JSON object.")))

const uploadOf = (request: IncomingMessage, size: number): Content => ({
  size,
  type: request.headers["content-type"] ?? "application/octet-stream",
  stream: () => ReadableStream.from(chunksOf(request))
})

/** A URL holds only text: this gives a field the list, number or boolean that its schema asks for. */
const fromUrl = (type: AST.AST | undefined, texts: ReadonlyArray<string>): unknown => {
  const kinds = type && AST.isUnion(type) ? type.types : [type]
  const list = kinds.find((it) => it?._tag === "TupleType")
  if (list) return texts.map((text) => fromUrl(list.rest[0]?.type, [text]))
  const [text = "", another] = texts
  if (another !== undefined) return texts
  if (kinds.some((it) => it?._tag === "NumberKeyword") && /^-?\d+(\.\d+)?$/.test(text)) return Number(text)
  return kinds.some((it) => it?._tag === "BooleanKeyword") && /^(true|false)$/.test(text) ? text === "true" : text
}

/** Gathers a route's input from the path, the query and the body. A field that the route lacks is an error. */
export const inputReader = (route: Route) => {
  const { inPath, inQuery, isUpload, hasJsonBody } = route.places
  const types = new Map(
    AST.getPropertySignatures(AST.encodedAST(route.input.ast)).map(({ name, type }) => [name, type])
  )
  const decode = Schema.decodeUnknown(route.input, { onExcessProperty: "error" })

  return Effect.fnUntraced(function* (
    request: IncomingMessage,
    params: Readonly<Record<string, string | undefined>>,
    query: URLSearchParams
  ) {
    const stated = request.headers["content-length"]
    if (Number(stated) > route.maxBodyBytes) return yield* tooLarge(route)
    if (isUpload && stated === undefined) return yield* refuse("length_required", "An upload needs a Content-Length.")
    const stray = [...query.keys()].find((key) => key !== "workspace" && !inQuery.includes(key))
    if (stray !== undefined)
      return yield* refuse("invalid_request", `This route has no query parameter "${stray.slice(0, 100)}".`)
    const body = hasJsonBody ? yield* Effect.flatMap(readBody(route, request), parseBody) : {}
    yield* refuseDeepNesting(body)
    const idempotencyKey = "idempotencyKey" in route.fields ? request.headers["idempotency-key"] : undefined
    const input = {
      ...(idempotencyKey && { idempotencyKey }),
      ...body,
      ...Object.fromEntries(
        inQuery.flatMap((key) => (query.has(key) ? [[key, fromUrl(types.get(key), query.getAll(key))]] : []))
      ),
      ...Object.fromEntries(inPath.map((key) => [key, fromUrl(types.get(key), [params[key] ?? ""])])),
      ...(isUpload && { content: uploadOf(request, Number(stated)) })
    }
    return yield* Effect.mapError(decode(input), (error) => {
      const refusal = invalidInput(error)
      // The reader of step files knows the words that people mistake for each action and field.
      const steps =
        refusal.problems?.[0]?.path.startsWith("definition.") && decodeSteps(Object(body).definition, "definition")
      if (steps && steps._tag === "Left") return refuse("steps_invalid", steps.left.message)
      const badId = refusal.problems?.find(({ path }) => path.endsWith("Id") && inPath.includes(path))
      return badId ? refuse("not_found", `There is nothing with this ${badId.path}, which ${badId.message}.`) : refusal
    })
  })
}
