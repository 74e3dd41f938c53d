import { once } from "node:events"
import { createServer } from "node:http"
import type { AddressInfo } from "node:net"
import { buffer } from "node:stream/consumers"

/** The shop at an address of its own, whose text and code can be changed as a deploy would change them. */
export const serveApp = async (shopUrl: string) => {
  let edits: Array<[string, string]> = []
  const server = createServer(async (request, response) => {
    const body = await buffer(request)
    const answer = await fetch(shopUrl + request.url, {
      method: request.method,
      headers: { cookie: request.headers.cookie ?? "", "content-type": "application/json" },
      body: body.length > 0 ? body : undefined
    })
    const text = edits.reduce((it, [from, to]) => it.replaceAll(from, to), await answer.text())
    response.writeHead(answer.status, {
      "content-type": answer.headers.get("content-type") ?? "text/plain",
      "set-cookie": answer.headers.getSetCookie(),
      "cache-control": "no-store"
    })
    response.end(text)
  }).listen(0, "127.0.0.1")
  await once(server, "listening")
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** From now on, each key is replaced by its value in all that the shop serves. */
    deploy(changes: Record<string, string>) {
      edits = Object.entries(changes)
    },
    close() {
      server.close().closeAllConnections()
    }
  }
}

export type App = Awaited<ReturnType<typeof serveApp>>
