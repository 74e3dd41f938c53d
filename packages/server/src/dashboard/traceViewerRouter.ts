import { createRequire } from "node:module"
import { join } from "node:path"
import * as HttpRouter from "@effect/platform/HttpRouter"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import { apiPrefix } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { Listener } from "../http/Listener.ts"
import { staticFiles } from "./staticFiles.ts"

// Playwright's viewer needs a service worker, which an opaque origin cannot have, and a server may have only one host
// name. So the viewer shares the dashboard's origin, behind two walls. No script of a trace runs. And were one to run,
// no document that it could get hold of may call the API, open a window or frame anything but the viewer.

const prefix = "/trace-viewer/"
const sandbox = "sandbox allow-scripts allow-same-origin allow-downloads"

/**
 * The worker makes responses out of the trace, which no header of the server's reaches. This runs before it, adds a
 * policy to the one that each has, and lets no script come from a trace.
 */
const confineWorker = `{
  const { scope } = self.registration
  const policy = "${sandbox}; connect-src 'none'; worker-src 'none'; object-src 'none'; form-action 'none'; " +
    "frame-ancestors 'self'; frame-src data: " + scope
  const respond = FetchEvent.prototype.respondWith
  FetchEvent.prototype.respondWith = function (answer) {
    const isCode = /script|worker|worklet|xslt/.test(this.request.destination)
    respond.call(this, Promise.resolve(answer).then((response) => {
      if (response.type !== "default") return response
      if (isCode) return Response.error()
      const confined = new Response(response.body, response)
      confined.headers.append("content-security-policy", policy)
      return confined
    }))
  }
}
`

const edits: Record<string, (text: string) => string> = {
  "sw.bundle.js": (text) => confineWorker + text,
  // It only explains why the viewer does not open from a disk.
  "index.html": (text) => text.replace(/<script>.*?<\/script>/s, "")
}

const serve = staticFiles(
  () => join(createRequire(import.meta.url).resolve("playwright-core/package.json"), "../lib/vite/traceViewer"),
  (name, bytes) => (edits[name] ? Buffer.from(edits[name](`${bytes}`)) : bytes)
)

const policyOf = (name: string, below: (path: string) => string) =>
  name === "sw.bundle.js"
    ? ["default-src 'none'", `connect-src ${below(prefix)} ${below(`${apiPrefix}/runs/`)}`]
    : [
        sandbox,
        `default-src ${below(prefix)}`,
        `style-src 'unsafe-inline' ${below(prefix)}`,
        `img-src blob: data: ${below(prefix)}`,
        `frame-src data: ${below(prefix)}`,
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'"
      ]

const viewer = Effect.gen(function* () {
  const [request, { publicUrl }] = [yield* HttpServerRequest, yield* Listener]
  const name = (yield* HttpRouter.params)["*"] ?? ""
  // A policy can name a path only after a host, and a proxy may have rewritten the one that the browser used.
  const hosts = new Set([new URL(publicUrl).host, /^[\w.-]+(:\d+)?$/.exec(request.headers.host ?? "")?.[0]])
  const below = (path: string) => [...hosts].flatMap((host) => (host ? host + path : [])).join(" ")
  const headers = { "content-security-policy": policyOf(name, below).join("; "), "referrer-policy": "no-referrer" }
  const isServed = name === "index.html" || !name.endsWith(".html")
  return (isServed && (yield* serve(name, headers))) || Response.empty({ status: 404 })
})

export const traceViewerRouter = HttpRouter.empty.pipe(HttpRouter.get(`${prefix}*`, viewer))
