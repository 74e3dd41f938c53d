import { once } from "node:events"
import { renameSync } from "node:fs"
import { createServer } from "node:net"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { createVera, type WatchEvent, type WatchOptions } from "@vera/sdk"
import { expect, onTestFinished, test } from "vitest"
import { makeApp } from "./app.ts"

const pages = "src/pages.js"
const spec = "e2e/app.spec.js"

const start = async (root: string, options: WatchOptions = {}) => {
  const controller = new AbortController()
  const watch = createVera({ cwd: root, signal: controller.signal }).watch({ debounceMs: 50, ...options })
  const events = watch[Symbol.asyncIterator]()
  onTestFinished(async () => {
    controller.abort()
    while (!(await events.next()).done);
  })
  /** The next event that is not a detail of a run must be of this kind, so an extra pass fails the test. */
  const next = async <Tag extends WatchEvent["_tag"]>(tag: Tag): Promise<Extract<WatchEvent, { _tag: Tag }>> => {
    const { value } = await events.next()
    if (value._tag === tag) return value
    if (value._tag === "Printed" || value._tag === "Progressed") return next(tag)
    throw new Error(`Expected ${tag}, got ${JSON.stringify(value)} ${value.error?.message}`)
  }
  const finished = async () => {
    const { report } = await next("Finished")
    return Object.fromEntries(report.results.map(({ name, status }) => [name, status]))
  }
  const pass = async () => ({ saved: (await next("Selected")).saved, ran: await finished() })
  return { next, finished, pass, armed: await next("Armed") }
}

const recordedApp = async (kind: "specs" | "steps") => {
  const app = await makeApp(kind)
  expect((await createVera({ cwd: app.root }).test()).exitCode).toBe(0)
  return app
}

test("a pass covers the latest saves and the last failures, whatever else is written", async () => {
  const app = await recordedApp("specs")
  const { next, pass, finished, armed } = await start(app.root)
  expect(armed.due).toBe(0)

  app.write("src/.pages.js.swp", "swap")
  app.write("src/#pages.js#", "autosave")
  app.write("dist/bundle.js", "built")
  app.write("test-results/trace.zip", "trace")
  app.write(pages, app.read(pages))
  await sleep(300)
  app.write("dist/new", app.read(pages).replace('"login 0"', '"broken"'))
  renameSync(join(app.root, "dist/new"), join(app.root, pages))
  expect(await pass()).toEqual({ saved: [pages], ran: { login: "failed" } })

  app.write("dist/hold", "")
  app.edit(pages, "cart 0", "cart 1")
  await next("Selected")
  app.write("README.md", "Saved during a pass.\n")
  app.remove("dist/hold")
  expect(await finished()).toEqual({ cart: "passed", login: "failed" })
  expect(await pass()).toEqual({ saved: ["README.md"], ran: { login: "failed" } })

  app.edit(pages, '"broken"', '"login 1"')
  expect((await pass()).ran).toEqual({ login: "passed" })
  app.edit(pages, "function help", "// Explains the app.\nfunction help")
  expect((await pass()).ran).toEqual({})

  app.edit(pages, "function cart() {", "function cart( {")
  expect((await next("Broken")).error.message).toMatch(/src\/pages.js: it no longer parses/)
  app.edit(spec, 'test("cart"', 'test(("cart"')
  app.edit(pages, "function cart( {", "function cart() {")
  app.edit(pages, "login 1", "login 2")
  expect((await next("Broken")).error.code).toBe("tests_unreadable")
  app.edit(spec, 'test(("cart"', 'test("cart"')
  expect(await pass()).toEqual({ saved: [spec], ran: { login: "passed" } })

  app.edit(spec, 'toContain("help")', 'toContain("absent")')
  expect((await pass()).ran).toEqual({ help: "failed" })
})

test("a refused pass keeps its changes until they are undone or tested elsewhere", async () => {
  const app = await recordedApp("steps")
  const { next, pass } = await start(app.root, { max: 2 })

  app.write(".env", "MODE=1")
  expect(await next("Refused")).toMatchObject({
    saved: [".env"],
    max: 2,
    report: { tests: { length: 3 }, results: [] }
  })
  app.edit(pages, "cart 0", "cart 1")
  expect((await next("Refused")).report.tests).toHaveLength(3)
  app.remove(".env")
  expect((await pass()).ran).toEqual({ cart: "passed" })

  app.write(".env", "MODE=2")
  await next("Refused")
  expect((await createVera({ cwd: app.root }).check({ run: true })).results).toHaveLength(3)
  app.edit(pages, "login 0", "login 1")
  expect((await pass()).ran).toEqual({ login: "passed" })
})

test("passes wait for a rebase, and files that they write do not make them loop", async () => {
  const app = await recordedApp("steps")
  app.git("switch", "-c", "feature")
  const { next, pass } = await start(app.root)

  app.edit(
    pages,
    'return "login 0"',
    'require("node:fs").appendFileSync(["visits", "txt"].join("."), "once more")\n  return "login 0"'
  )
  expect((await pass()).ran).toEqual({ login: "passed" })
  expect((await next("Muted")).paths).toEqual(["visits.txt"])

  app.git("commit", "-am", "Count visits")
  expect(() => app.git("rebase", "--exec", "exit 1", "main")).toThrow()
  app.edit(pages, "login 0", "login 1")
  expect((await next("Paused")).operation).toBe("a rebase")
  app.git("rebase", "--quit")
  expect(await pass()).toEqual({ saved: [pages], ran: { login: "passed" } })

  app.write("docs/new/deep/notes.md", "One")
  expect(await pass()).toEqual({ saved: ["docs/new/deep/notes.md"], ran: {} })
  await sleep(300)
  app.write("docs/new/deep/notes.md", "Two")
  expect((await pass()).saved).toEqual(["docs/new/deep/notes.md"])
})

test("what a pass could not run stays due, and a branch that is proven already needs no test", async () => {
  const app = await recordedApp("steps")
  app.git("switch", "-c", "feature")
  const { next, pass, finished } = await start(app.root)

  const squatter = createServer((socket) => socket.destroy()).listen(app.port, "127.0.0.1")
  await once(squatter, "listening")
  app.edit(pages, "cart 0", "cart 1")
  await next("Selected")
  await expect(finished()).rejects.toThrow(/Broken.*did not start/)
  await once(squatter.close(), "close")

  // Files are dated by a coarse clock, which must have passed the end of the pass.
  await sleep(100)
  app.write(pages, app.read(pages))
  expect(await pass()).toEqual({ saved: [], ran: { cart: "passed" } })

  app.git("commit", "-am", "Change the cart")
  app.git("switch", "main")
  expect(await pass()).toEqual({ saved: [pages], ran: {} })

  app.write(".vera/config.json", "{")
  expect((await next("Broken")).error.code).toBe("config_invalid")
  app.git("restore", ".vera/config.json")
  expect(await pass()).toEqual({ saved: [], ran: {} })
})

test("with a base each pass covers the whole diff, and only saves in the folder start one", async () => {
  const app = await recordedApp("steps")
  app.edit(pages, "cart 0", "cart 1")
  const { pass, armed } = await start(app.root, { dir: "src", base: "main", tags: ["smoke"] })
  expect(armed.due).toBe(1)

  app.write("README.md", "Outside the folder.\n")
  await sleep(300)
  app.edit(pages, "function help", "// Explains the app.\nfunction help")
  expect(await pass()).toEqual({ saved: [pages], ran: { cart: "passed", help: "passed" } })
  app.edit(pages, "login 0", "login 1")
  expect((await pass()).ran).toEqual({ cart: "passed", login: "passed", help: "passed" })
})
