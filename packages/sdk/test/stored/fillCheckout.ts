import { readFileSync } from "node:fs"
import { FootprintStore, RunStore } from "@vera/core"
import { FileFootprintStore } from "@vera/impact"
import * as Effect from "effect/Effect"
import { pageOf, paying, proven, touches } from "../../../server/test/morning/garden.ts"
import { fileRepairStore } from "../../src/repair/FileRepairStore.ts"
import { FileRunStore } from "../../src/run/FileRunStore.ts"
import { saveTokens } from "../../src/team/tokenFile.ts"
import { baselineIn, testId, unpack, vaultOf } from "./readCheckout.ts"

const atMs = 1_798_905_600_000
const origin = "https://shop.example.com"
const commit = "0123456789abcdef0123456789abcdef01234567"

const fromShop = (path) => readFileSync(new URL(`../../../../examples/shop/${path}`, import.meta.url), "utf8")
const shopFiles = ["rules.json", "tests/pay.yaml", "tests/coupon.json", "groups/open-cart-with.yaml"]

const config = {
  version: 1,
  url: "https://vera.example.com",
  projectId: "shop",
  environments: {
    local: { baseUrl: "http://localhost:5173", start: "npm start", variables: { coupon: "ÉTÉ" }, role: "membré" },
    preview: {
      ...{ default: false, webServer: false, baseUrl: origin, origins: ["https://sso.example.com"] },
      ...{ secrets: ["BYPASS"], headers: { "x-bypass": "BYPASS" }, sourceMaps: "dist", versionUrl: "/version" },
      ...{ browser: "webkit", emulate: { device: "iPhone 15" }, testIdAttribute: "data-qa", radar: { maxPages: 20 } }
    }
  },
  impact: { inert: ["notes/**"], global: ["seed/**"] },
  release: { maxUncoveredRules: 1, maxUnreachedFiles: 2, maxCriticalIssues: 0, flakeBudgetPercent: 2.5 },
  playwright: { configs: ["playwright.config.ts"], args: ["--project=chromium"] },
  steps: { folders: ["."] }
}

const entries = [{ name: "theme", value: "dark" }]
const cookie = { name: "sid", value: "fixture-session", domain: "shop.example.com", path: "/", expires: -1 }
const role = {
  ...{ version: 1, name: "membré", origin, capturedAtMs: atMs, rotates: true, inputs: { PIN: "digest" } },
  session: {
    cookies: [{ ...cookie, httpOnly: true, secure: true, sameSite: "Lax" }],
    origins: [{ origin, localStorage: entries, sessionStorage: entries, indexedDB: [] }]
  },
  login: { name: "Log in", steps: paying() },
  landmarks: { url: "/", signedIn: ["Sign out"], signedOut: ["Sign in"], shared: ["Shop"] },
  learned: ["fixture-password"]
}

const test = { id: testId, name: "Member pays", file: ".vera/tests/pay.yaml" }
const proposal = {
  ...{ version: 1, id: "5e1ec7ed", status: "rejected", tests: [test], needsPerson: true, diff: "-pay\n+checkout\n" },
  changes: proven([{ kind: "name", message: "Its name changed." }]).changes,
  splices: [{ file: test.file, start: 12, before: "pay", after: "checkout" }],
  basis: { [test.file]: commit },
  audit: ["staged", "rejected"].map((status) => ({ status, by: "Test account", atMs }))
}

/** One of each file that Vera keeps in a checkout and its user's folder. Those that it writes, it writes here. */
export const fillCheckout = (root, map) =>
  Effect.gen(function* () {
    unpack(root, {
      ...Object.fromEntries(shopFiles.map((it) => [`.vera/${it}`, fromShop(`.vera/${it}`)])),
      ".vera/config.json": JSON.stringify(config),
      ".vera/quarantine.json": JSON.stringify([{ test: testId, reason: "Slow payments", expires: "2030-01-31" }])
    })
    yield* saveTokens(config.url, { token: "vera_fixture", agentToken: "vera_agent_fixture" })
    yield* vaultOf().saveRole(role)
    for (const layer of [null, "fix/café"]) yield* (yield* FootprintStore).merge(layer, map)
    const results = [{ ...test, status: "failed", durationMs: 812, variants: [] }]
    yield* (yield* RunStore).add({ version: 1, startedAtMs: atMs, commit, results })
    yield* fileRepairStore(root).save(proposal)
    yield* fileRepairStore(root).saveTouches(testId, touches)
    const radar = baselineIn(root)
    const [before, after] = ["pay", "checkout"].map((id) => radar.stage(pageOf("/cart", id)))
    radar.write({ baseline: [before], open: [{ kind: "changed", pattern: "/cart", cause: "button", after }] })
  }).pipe(Effect.provide([FileFootprintStore(root), FileRunStore(root)]))
