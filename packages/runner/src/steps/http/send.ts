import { request as httpRequest, type IncomingMessage } from "node:http"
import { promisify } from "node:util"
import { maxBytes, maxSize } from "../loadFile.ts"
import type { Exchange } from "../StepObserver.ts"

const agentFor = async (url: URL, proxy: string | undefined) => {
  if (proxy === undefined) return undefined
  if (url.protocol === "https:") return new (await import("https-proxy-agent")).HttpsProxyAgent(proxy)
  return new (await import("http-proxy-agent")).HttpProxyAgent(proxy)
}

const tooLarge = () => new Error(`the response is larger than ${maxSize}`)

const readBody = async (response: IncomingMessage): Promise<Buffer> => {
  const chunks: Array<Buffer> = []
  let size = 0
  for await (const chunk of response) {
    size += chunk.length
    if (size > maxBytes) throw tooLarge()
    chunks.push(chunk)
  }
  const body = Buffer.concat(chunks)
  const encoding = response.headers["content-encoding"]?.toLowerCase() ?? ""
  if (size === 0 || !/^(x-)?gzip$|^deflate$|^br$/.test(encoding)) return body
  const { brotliDecompress, unzip } = await import("node:zlib")
  const options = { maxOutputLength: maxBytes }
  return (encoding === "br" ? promisify(brotliDecompress)(body, options) : promisify(unzip)(body, options)).catch(
    (error) => {
      throw error instanceof RangeError ? tooLarge() : error
    }
  )
}

const repeatable = /^(GET|HEAD|OPTIONS|PUT|DELETE)$/

/** One request and its whole response. Node's own client is used since it costs nothing to load. */
export const send = async (
  message: Exchange["request"],
  proxy: string | undefined,
  signal: AbortSignal
): Promise<Exchange["response"]> => {
  const { method, headers, body } = message
  const url = new URL(message.url)
  const start = url.protocol === "https:" ? (await import("node:https")).request : httpRequest
  const agent = await agentFor(url, proxy)
  const response = await new Promise<IncomingMessage | undefined>((resolve, reject) => {
    const request = start(url, { method, headers, agent, signal, maxHeaderSize: 256 * 1024 }, resolve)
    // A server may close a kept connection just as it is used again.
    request.on("error", (error: NodeJS.ErrnoException) =>
      request.reusedSocket && error.code === "ECONNRESET" && repeatable.test(method)
        ? resolve(undefined)
        : reject(error)
    )
    request.end(body)
  })
  if (!response) return send(message, proxy, signal)
  const lines = Object.entries(response.headers).map(([name, value = ""]) => [name, [value].flat().join("\n")])
  return { status: response.statusCode ?? 0, headers: Object.fromEntries(lines), body: await readBody(response) }
}
