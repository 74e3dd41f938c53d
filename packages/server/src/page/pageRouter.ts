import { hash } from "node:crypto"
import * as HttpRouter from "@effect/platform/HttpRouter"
import * as Response from "@effect/platform/HttpServerResponse"
import * as Effect from "effect/Effect"
import { pageScript } from "./pageScript.ts"

const style = `:root { color-scheme: light dark; font: 16px/1.5 system-ui }
main { max-width: 44rem; margin: 3rem auto; padding: 0 1rem }
label, input { display: block; margin-bottom: 0.75rem; font: inherit }
pre { white-space: pre-wrap; overflow-wrap: anywhere }`

const only = (text: string) => `'sha256-${hash("sha256", text, "base64")}'`

const page = Response.text(
  `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Vera</title>
<style>${style}</style><script type="module">${pageScript}</script><noscript>This page needs JavaScript.</noscript>`,
  {
    contentType: "text/html; charset=utf-8",
    headers: {
      "content-security-policy": `default-src 'none'; script-src ${only(pageScript)}; style-src ${only(style)}; connect-src 'self'; form-action 'none'; frame-ancestors 'none'`
    }
  }
)

const paths = [
  "/",
  "/setup",
  "/invitation",
  "/password-reset",
  "/w/:workspace/runs/:id",
  "/w/:workspace/suite-runs/:id"
] as const

/** The page behind every link that the server gives out. */
export const pageRouter = HttpRouter.fromIterable(
  paths.map((path) => HttpRouter.makeRoute("GET", path, Effect.succeed(page)))
)
