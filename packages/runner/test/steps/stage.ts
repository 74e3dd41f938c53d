import { createServer } from "node:http"
import { text } from "node:stream/consumers"
import { Secrets } from "@vera/catalog/inside"
import { StepTest } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { chromium } from "playwright-core"
import { afterAll } from "vitest"
import { findChromium } from "../../src/browser/findChromium.ts"
import { runSteps } from "../../src/steps/runSteps.ts"

/** A site on loopback that serves what a test gives it, and keeps every request. */
export const startSite = async (host = "127.0.0.1") => {
  const routes = new Map()
  const requests = []
  const server = createServer(async (request, response) => {
    const seen = { method: request.method, url: request.url, headers: request.headers, body: await text(request) }
    requests.push(seen)
    const route = routes.get(new URL(request.url, "http://site").pathname)
    if (typeof route === "function") return route(response, seen)
    response.writeHead(route === undefined ? 404 : 200, { "content-type": "text/html; charset=utf-8" })
    response.end(route === undefined ? "Not found" : `<!doctype html>${route}`)
  })
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve))
  afterAll(() => void server.close().closeAllConnections())
  const url = `http://${host}:${server.address().port}`
  const serve = (route, path = `/page-${routes.size}`) => {
    routes.set(path, route)
    return path
  }
  serve((response, seen) => response.setHeader("content-type", "application/json").end(JSON.stringify(seen)), "/echo")
  return { url, serve, requests }
}

export const startBrowser = async () => {
  const found = findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() })
  const browser = await chromium.launch({ executablePath: found?.path })
  afterAll(() => browser.close())
  return browser
}

/** Gives a function that runs steps, or a test's fields, against a site. */
export const runnerFor =
  (site, page) =>
  (given, { environment, ...setting } = {}) => {
    const fields = Array.isArray(given) ? { steps: given } : given
    return runSteps({
      test: Schema.decodeUnknownSync(StepTest, { onExcessProperty: "error" })({
        name: "test",
        timeoutMs: 15_000,
        ...fields
      }),
      environment: { baseUrl: site.url, secrets: Object.keys(setting.secrets ?? {}), ...environment },
      secrets: {},
      redactor: new Secrets([]),
      page: page && (async () => page),
      signal: new AbortController().signal,
      ...setting
    })
  }

export const goto = (url) => ({ action: "goto", url })
export const click = (target, more) => ({ action: "click", target, ...more })
export const fill = (target, value, more) => ({ action: "fill", target, value, ...more })
export const sees = (target, checks) => ({ action: "expect", target, ...checks })
export const button = (name) => ({ role: "button", name })
export const css = (selector) => ({ css: selector })
