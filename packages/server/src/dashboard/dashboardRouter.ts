import { createRequire } from "node:module"
import { join } from "node:path"
import * as HttpRouter from "@effect/platform/HttpRouter"
import { refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { staticFiles } from "./staticFiles.ts"

const serve = staticFiles(() =>
  join(createRequire(import.meta.url).resolve("@vera/server/package.json"), "../dist/dashboard")
)

/** No inline code, no markup made from a string, and nothing from another host. */
const headers = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",
    "media-src 'self'",
    "connect-src 'self'",
    "worker-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'"
  ].join("; "),
  "cross-origin-opener-policy": "same-origin",
  "referrer-policy": "no-referrer"
}

const page = Effect.flatMap(serve("index.html", headers), (response) =>
  response ? Effect.succeed(response) : refuse("unavailable", "The dashboard is not built. Run npm run build.")
)

const asset = Effect.gen(function* () {
  const name = `assets/${(yield* HttpRouter.params).name}`
  // Each name holds a hash of its content.
  const response = yield* serve(name, { ...headers, "cache-control": "public, max-age=31536000, immutable" })
  return response ?? (yield* refuse("not_found", "This version of the dashboard has no such file. Reload the page."))
})

const paths = ["/", "/setup", "/invitation", "/password-reset", "/w/*", "/admin", "/admin/*"] as const

export const dashboardRouter = HttpRouter.fromIterable([
  ...paths.map((path) => HttpRouter.makeRoute("GET", path, page)),
  HttpRouter.makeRoute("GET", "/assets/:name", asset)
])
