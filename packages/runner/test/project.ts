import { once } from "node:events"
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { createServer, type RequestListener } from "node:http"
import type { AddressInfo } from "node:net"
import { tmpdir } from "node:os"
import { dirname, extname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { RepositoryCatalog } from "@vera/catalog"
import { Executor, type Job, type Recording, type RunEvent, type Suite, TestCatalog } from "@vera/core"
import { PlaywrightExecutor } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Stream from "effect/Stream"
import { cleanups } from "./cleanups.ts"

export const workspace = fileURLToPath(new URL("../../..", import.meta.url))

export const listenOn = async (listener: RequestListener) => {
  const server = createServer(listener).listen(0, "127.0.0.1")
  await once(server, "listening")
  cleanups.push(() => server.close().closeAllConnections())
  return { server, port: (server.address() as AddressInfo).port }
}

export const freePort = async () => {
  const { server, port } = await listenOn(() => {})
  await once(server.close(), "close")
  return port
}

const types: Record<string, string> = {
  ".js": "text/javascript; charset=utf-8",
  ".map": "application/json",
  ".css": "text/css"
}

/** Serves a folder as a single-page app does: any unknown path gets a page. */
export const serveFolder =
  (folder: string): RequestListener =>
  (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://app")
    try {
      const body = readFileSync(join(folder, decodeURIComponent(pathname)))
      response.writeHead(200, { "content-type": types[extname(pathname)] ?? "text/html" }).end(body)
    } catch {
      response.writeHead(200, { "content-type": "text/html" }).end("<title>Fallback</title>")
    }
  }

/** Spares a job the listing of its tests, which only a selection and setup projects need. */
export const unlisted: Suite = { config: "playwright.config.js", projects: [], globalFiles: [], tests: [] }

/** A repository in a temporary folder that uses the workspace's Playwright. */
export const makeProject = (contents: Record<string, string> = {}) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "vera é ")))
  cleanups.push(() => rmSync(root, { recursive: true, force: true }))
  symlinkSync(join(workspace, "node_modules"), join(root, "node_modules"), "junction")
  const files = new Set<string>()
  const write = (more: Record<string, string>) => {
    for (const [path, text] of Object.entries(more)) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), text)
      if (!/(^|\/)(dist|node_modules)\//.test(path)) files.add(path)
    }
  }
  write({ "package.json": "{}", ...contents })

  const list = async () => {
    const listing = Effect.flatMap(TestCatalog, (catalog) => catalog.suites(files))
    return (await Effect.runPromise(Effect.provide(listing, RepositoryCatalog({ root }))))[0] as Suite
  }
  const job = async ({ only, ...given }: Partial<Job> & { only?: ReadonlyArray<string> } = {}): Promise<Job> => {
    const suite = given.suite ?? (await list())
    const tests = only?.flatMap((title) => suite.tests.filter((test) => test.titlePath.at(-1) === title))
    return { root, files, suite, tests, args: [], environment: {}, onOutput: () => {}, ...given }
  }
  const run = async (given?: Parameters<typeof job>[0]) =>
    Effect.runPromise(Effect.provide(observe(await job(given)), PlaywrightExecutor))
  return { root, files, write, list, job, run }
}

export const titleOf = ({ id }: { id: string }) => id.split(" › ").at(-1) ?? ""

/** Runs a job to its end, and sorts what came of it by test title. */
export const observe = (job: Job) =>
  Effect.gen(function* () {
    const events: Array<RunEvent> = []
    let output = ""
    const onOutput = (text: string) => {
      output += text
    }
    const stream = (yield* Executor).run({ ...job, onOutput })
    const result = yield* Effect.either(Stream.runForEach(stream, (event) => Effect.sync(() => events.push(event))))
    const of = <Tag extends RunEvent["_tag"]>(tag: Tag) =>
      events.filter((event): event is Extract<RunEvent, { _tag: Tag }> => event._tag === tag)
    const outcomes = Object.fromEntries(of("Finished").map((event) => [titleOf(event), event.outcome]))
    const recordings = new Map(of("Recorded").map((event) => [titleOf(event), event.recording]))
    return {
      events,
      of,
      output,
      outcomes,
      error: Either.isLeft(result) ? result.left : undefined,
      statuses: Object.fromEntries(Object.entries(outcomes).map(([title, { status }]) => [title, status])),
      problems: of("Problem").map((event) => event.message),
      recording: (title: string): Recording => {
        const recording = recordings.get(title)
        if (recording && outcomes[title]?.status === "passed") return recording
        throw new Error(`"${title}" has no passing recording: ${JSON.stringify(outcomes[title] ?? result)}`)
      }
    }
  })

export type Run = Effect.Effect.Success<ReturnType<typeof observe>>

/** Fixture functions have `mark("name")` in their bodies. These are the names at positions that ran. */
export const marks = ({ browser }: Recording): Array<string> => {
  const names = browser.ran.flatMap(({ source, positions }) => {
    const lines = source.text?.split(/\r?\n/) ?? []
    return Array.from({ length: positions.length / 2 }, (_, at) => {
      const rest = lines[positions[2 * at] ?? 0]?.slice(positions[2 * at + 1]) ?? ""
      return /^\s*(?:return )?mark\("([^"]+)"/.exec(rest)?.[1] ?? []
    }).flat()
  })
  return [...new Set(names)].sort()
}

export const config = (settings: object) => `module.exports = ${JSON.stringify({ workers: 1, ...settings })}`

export const spec = (body: string) => `const { test, expect } = require("@playwright/test")\n${body}`
