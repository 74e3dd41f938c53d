import * as Response from "@effect/platform/HttpServerResponse"
import { type ApiError, type Content, refuse } from "@vera/sdk/api"
import * as Stream from "effect/Stream"

export const errorResponse = ({ status, code, message, problems, retryAfterSeconds }: ApiError) =>
  Response.unsafeJson(
    { code, message, problems, retryAfterSeconds },
    { status, headers: retryAfterSeconds === undefined ? {} : { "retry-after": `${retryAfterSeconds}` } }
  )

/** Types that a browser shows without running anything. Every other is saved as a file. */
const harmless = /^(image\/(png|jpeg|webp|gif)|video\/(webm|mp4)|text\/plain|application\/json)(;|$)/

export const downloadResponse = (content: Content, range: string | undefined) => {
  const type = /^[\w.+-]+\/[\w.+-]+(; ?charset=[\w-]+)?$/.test(content.type) ? content.type : "application/octet-stream"
  const name = content.name ? `; filename="${content.name.replace(/[^\w.-]+/g, "_")}"` : ""
  const send = (part: Content, status: number, headers = {}) =>
    Response.stream(
      Stream.fromReadableStream(
        () => part.stream(),
        (error) => error
      ),
      {
        status,
        contentType: type,
        contentLength: part.size,
        headers: {
          "content-length": `${part.size}`,
          "content-disposition": `${harmless.test(type) ? "inline" : "attachment"}${name}`,
          "content-security-policy": "sandbox; default-src 'none'; media-src 'self'; img-src 'self'",
          "accept-ranges": content.slice ? "bytes" : "none",
          ...headers
        }
      }
    )
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(range ?? "") ?? []
  if (!content.slice || !(first || last)) return send(content, 200)
  const start = first ? Number(first) : Math.max(content.size - Number(last), 0)
  const end = first && last ? Math.min(Number(last) + 1, content.size) : content.size
  if (start < end)
    return send(content.slice(start, end), 206, { "content-range": `bytes ${start}-${end - 1}/${content.size}` })
  return errorResponse(refuse("range_invalid", `The file has ${content.size} bytes.`)).pipe(
    Response.setHeader("content-range", `bytes */${content.size}`)
  )
}
