import * as fc from "effect/FastCheck"
import type { Page } from "playwright-core"
import { afterAll, beforeAll, expect, test } from "vitest"
import { Scripts } from "../../src/browser/Scripts.ts"
import { Facts } from "../../src/channel/Facts.ts"
import { LaunchedDriver } from "../../src/driver/LaunchedDriver.ts"
import { listenOn } from "../project.ts"
import { openDriver, plain } from "./openDriver.ts"

/** Goes up before each look, so that whatever a cache kept shows as an old number. */
let version = 0
const cached = { "cache-control": "max-age=3600" }
const script = { "content-type": "text/javascript" }
const store = `
  const store = async () => {
    await new Promise((done) => (indexedDB.open("db").onsuccess = done))
    await (await caches.open("cache")).put("/kept", new Response("kept"))
    await (await navigator.storage.getDirectory()).getFileHandle("file", { create: true })
  }`
const keepStoring = `${store}; setInterval(store, 5)`

const serve: Parameters<typeof listenOn>[0] = (request, response) => {
  const send = (status: number, headers: object, body = "") => response.writeHead(status, { ...headers }).end(body)
  const routes: Record<string, () => unknown> = {
    "/api": () => send(200, cached, `${version}`),
    "/cached.js": () => send(200, { ...cached, ...script }, `globalThis.scriptVersion = ${version}`),
    "/moved": () => send(301, { ...cached, location: `/to?${version}` }),
    "/cookie": () => send(200, { "set-cookie": ["hidden=1; HttpOnly", "lasting=1; Max-Age=999"] }),
    "/late-cookie": () => setTimeout(() => send(200, { "set-cookie": "late=1" }), 60),
    "/private": () =>
      request.headers.authorization ? send(200, {}, "in") : send(401, { "www-authenticate": 'Basic realm="r"' }),
    "/worker.js": () => send(200, script, keepStoring),
    "/slow-sw.js": () => send(200, script, `${keepStoring}; oninstall = (e) => e.waitUntil(new Promise(() => {}))`),
    "/sw.js": () =>
      send(
        200,
        script,
        `${keepStoring}; onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(new Response("sw"))`
      )
  }
  const page = '<script src="/cached.js"></script><body style="margin:0"><input style="width:99vw;height:99vh">'
  ;(routes[request.url ?? ""] ?? (() => send(200, { "content-type": "text/html" }, page)))()
}

let [app, other] = ["", ""]
let driver: Awaited<ReturnType<typeof openDriver>>

beforeAll(async () => {
  app = `http://127.0.0.1:${(await listenOn(serve)).port}`
  other = `http://localhost:${(await listenOn(serve)).port}`
  const scripts = new Scripts({ send: () => {}, flush: async () => {} })
  driver = await openDriver(LaunchedDriver({ workers: 1, scripts }))
})
afterAll(() => driver.close())

const run = (code: string) => (page: Pick<Page, "evaluate">) => page.evaluate(`(async () => { ${store}; ${code} })()`)
const fillStorage = run('localStorage.a = sessionStorage.a = 1; document.cookie = "a=1"; await store()')

/** What a reset undoes, so that the page serves again. */
const light: Record<string, (page: Page) => Promise<unknown>> = {
  cookies: run('await fetch("/cookie")'),
  storage: fillStorage,
  "a storage bucket": run('await (await navigator.storageBuckets.open("bucket")).caches.open("cache")'),
  timers: run(
    "setInterval(() => (localStorage.tick = sessionStorage.tick = document.cookie = 1)); setInterval(store, 5)"
  ),
  "unload handlers": run(`for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"])
    addEventListener(type, () => { localStorage[type] = sessionStorage[type] = document.cookie = name = 1; store() })`),
  "the window's name": run('name = "named"'),
  history: async (page) => {
    await page.goto(`${app}/second`)
    await run('history.pushState({ kept: 1 }, "", "/third")')(page)
  },
  "the pointer": (page) => page.mouse.move(50, 50),
  "the clipboard": async (page) => {
    await page.fill("input", "copied")
    for (const key of ["ControlOrMeta+a", "ControlOrMeta+c"]) await page.keyboard.press(key)
  },
  "a lock": run('await new Promise((held) => navigator.locks.request("lock", () => new Promise(held)))'),
  routes: async (page) => {
    await page.route("**/api", (route) => route.fulfill({ body: "stubbed" }))
    await page.context().route("**/moved", (route) => route.abort())
  },
  "a worker": run('new Worker("/worker.js"); while (!(await caches.has("cache")));')
}

const heavy: Record<string, (page: Page) => Promise<unknown>> = {
  "a service worker": run('navigator.serviceWorker.register("/sw.js"); await navigator.serviceWorker.ready'),
  "a service worker that is not yet installed": run('navigator.serviceWorker.register("/sw.js")'),
  "a service worker that is installing": run('await navigator.serviceWorker.register("/slow-sw.js")'),
  "a shared worker": run('new SharedWorker("/worker.js"); while (!(await caches.has("cache")));'),
  "a beacon that is answered late": run('addEventListener("pagehide", () => navigator.sendBeacon("/late-cookie"))'),
  "a request that is kept alive": run('addEventListener("pagehide", () => fetch("/late-cookie", { keepalive: true }))'),
  "a request that waits for the page to go": run('fetchLater("/late-cookie")'),
  "a page that refuses to go": run("navigation.onnavigate = (event) => event.preventDefault()"),
  "another origin": async (page) => {
    await page.goto(other)
    await fillStorage(page)
    await page.goto(app)
  },
  "a frame": async (page) => {
    await run(
      `await new Promise((onload) => document.body.append(Object.assign(document.createElement("iframe"), { onload, src: "${other}" })))`
    )(page)
    await fillStorage(page.frames().at(-1) ?? page)
  },
  "a tab": (page) =>
    Promise.all([page.waitForEvent("popup").then(run(keepStoring.replace(store, ""))), run('open("/")')(page)]),
  permissions: (page) => page.context().grantPermissions(["geolocation"]),
  "an init script": (page) => page.context().addInitScript("globalThis.injected = true"),
  "a held key and button": (page) => Promise.all([page.keyboard.down("Shift"), page.mouse.down()]),
  "the viewport": (page) => page.setViewportSize({ width: 400, height: 300 }),
  "emulated media": (page) => page.emulateMedia({ colorScheme: "dark" }),
  "HTTP authentication": async (page) => {
    await page.goto(`${app.replace("//", "//user:password@")}/private`)
    await page.goto(app)
  }
}
const dirt = { ...light, ...heavy }

const readPage = run(`return {
  storage: [{ ...localStorage }, { ...sessionStorage }, await indexedDB.databases(), await caches.keys()],
  files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
  buckets: await navigator.storageBuckets.keys(),
  serviceWorkers: (await navigator.serviceWorker.getRegistrations()).length,
  locks: (await navigator.locks.query()).held.length,
  permission: (await navigator.permissions.query({ name: "geolocation" })).state,
  tab: [name, history.length, history.state, navigation.entries().length, document.referrer, globalThis.injected],
  look: [innerWidth, matchMedia("(prefers-color-scheme: dark)").matches, document.querySelectorAll(":hover").length],
  versions: [scriptVersion, await (await fetch("/api")).text(), (await fetch("/moved")).url.split("?")[1]].map(Number)
}`)

/** All that a test can find out about those before it. It fills the caches as it goes. */
const look = async (page: Page, isThorough: boolean) => {
  const now = ++version
  const seen: Array<unknown> = [page.url(), page.context().pages().length]
  for (const url of isThorough ? [other, app] : [app]) {
    await page.goto(url)
    const { versions, ...rest } = (await readPage(page)) as { versions: Array<number> }
    seen.push(
      rest,
      versions.map((it) => it - now)
    )
  }
  await run("onkeydown = (event) => (globalThis.shift = event.shiftKey)")(page)
  await page.press("input", "ControlOrMeta+v")
  seen.push(await page.inputValue("input"), await page.evaluate("shift"), await page.context().cookies())
  if (isThorough) seen.push(await run('return (await fetch("/private")).status')(page))
  return seen
}

const inPage = async <A>(use: (page: Page) => Promise<A>) => {
  const { page, release } = await driver.lease({ ...plain, facts: new Facts() })
  return use(page).finally(() => release({ isSound: true }))
}

let asNew: { brief: unknown; thorough: unknown }
beforeAll(async () => {
  // A thorough look visits two origins, so the page after it is new again.
  asNew = { thorough: await inPage((page) => look(page, true)), brief: await inPage((page) => look(page, false)) }
})

const soil = (names: ReadonlyArray<string>) =>
  inPage(async (page) => {
    await page.goto(app)
    for (const name of names) await dirt[name]?.(page)
    return page
  })

const expectAsNew = (isThorough: boolean) =>
  inPage(async (page) => {
    expect(await look(page, isThorough)).toEqual(isThorough ? asNew.thorough : asNew.brief)
    return page
  })

test.each(Object.keys(light))("the same page serves again, and shows nothing of %s", async (name) => {
  // On a loaded machine, a reset may give up on waiting and take a new context.
  let isSame = false
  for (let tries = 0; tries < 5 && !isSame; tries++) isSame = (await soil([name])) === (await expectAsNew(false))
  expect(isSame).toBe(true)
})

test.each(Object.keys(heavy))("the next test finds nothing of %s", async (name) => {
  await soil([name])
  if (/late|alive|waits/.test(name)) await new Promise((resume) => setTimeout(resume, 150))
  await expectAsNew(/origin|frame|HTTP/.test(name))
})

test("tests leave nothing behind, whatever they do and in whatever order", async () => {
  // These two take over the page's later requests and navigations, so the dirt after them could not be made.
  const last = ["a service worker", "a page that refuses to go"]
  const names = Object.keys(dirt).filter((name) => !/service worker|refuses/.test(name))
  const tests = fc.tuple(
    fc.shuffledSubarray(Object.keys(light), { minLength: 2, maxLength: 6 }),
    fc.shuffledSubarray(
      names.filter((name) => name in heavy),
      { maxLength: 1 }
    ),
    fc.subarray(last.slice(0, 1))
  )
  const property = fc.asyncProperty(
    fc.array(tests, { minLength: 1, maxLength: 2 }),
    fc.boolean(),
    async (all, isThorough) => {
      for (const parts of all) await soil(parts.flat())
      await expectAsNew(isThorough)
    }
  )
  await fc.assert(property, { seed: 4, numRuns: Number(process.env.ISOLATION_RUNS ?? 6), endOnFailure: true })
})
