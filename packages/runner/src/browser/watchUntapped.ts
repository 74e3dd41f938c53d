import type { BrowserContext } from "playwright-core"
import { type Facts, pageChannels } from "../channel/Facts.ts"
import { noteRequest, noteResponse } from "../inside/traffic.ts"

/** Of a browser that Vera cannot tap, the responses alone are known. */
export const watchUntapped = (context: BrowserContext, facts: Facts, browserName: string): void => {
  facts.addGap(pageChannels, { kind: "other-browser", subject: browserName })
  context.on("request", (request) => noteRequest(facts, request.method(), request.url()))
  context.on("response", (response) => noteResponse(facts, { url: response.url(), headers: response.headers() }))
}
