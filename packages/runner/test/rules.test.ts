import { join } from "node:path"
import { Secrets } from "@vera/catalog/inside"
import { findChromium, sourceMapAdvice } from "@vera/runner"
import { describe, expect, it } from "vitest"
import { Repository } from "../src/maps/Repository.ts"
import { maskPath } from "../src/secrets/maskPath.ts"
import { makeProject } from "./project.ts"

describe("secrets", () => {
  const secrets = new Secrets(
    [
      {
        PIN: "pä$$ wörd",
        GITHUB_TOKEN: "ghp_abcdefgh",
        KEYBOARD: "dvorak-layout",
        DB: "postgres://u:hunter2hunter2@db/x"
      }
    ],
    ["PIN"]
  )

  it("are masked wherever the output is cut into chunks", () => {
    const bytes = Buffer.from(
      "a pä$$ wörd b ghp_\x1b[7mabcdefgh c p%C3%A4%24%24%20w%C3%B6rd dvorak-layout hunter2hunter2 gh"
    )
    for (let size = 1; size <= bytes.length; size++) {
      let output = ""
      const stream = secrets.maskStream((text) => {
        output += text
      })
      for (let at = 0; at < bytes.length; at += size) stream.write(bytes.subarray(at, at + size))
      stream.end()
      expect(output).toBe("a *** b *** c *** dvorak-layout *** gh")
    }
  })

  it.each([
    ["/api/v2/users/42/order-history", "/api/v2/users/42/order-history"],
    ["/base64-string-converter/getUserProfileSettings", "/base64-string-converter/getUserProfileSettings"],
    ["/assets/index-BUCp7V9LrN3.js", "/assets/index-BUCp7V9LrN3.js"],
    ["/invite/550e8400-e29b-41d4-a716-446655440000/accept", "/invite/*/accept"],
    ["/reset/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOjF9.c2ln", "/reset/*"],
    ["/s/xKqZpLmNwRtYvB/code/493817", "/s/*/code/*"],
    ["/users/ann@example.com;jsessionid=1", "/users/*"],
    ["/k/ghp_abcdefgh.json", "/k/*"]
  ])("and tokens leave the path %s", (path, masked) => expect(maskPath(path, secrets)).toBe(masked))
})

describe("a source's name", () => {
  const { root, files } = makeProject({
    "apps/web/package.json": "{}",
    "apps/web/app/(shop)/[id]/page.tsx": "page",
    "apps/web/src/a.ts": "web",
    "apps/admin/src/a.ts": "admin",
    "packages/ui/package.json": `{ "name": "@shop/ui" }`,
    "packages/ui/Button.vue": "button"
  })
  const repository = new Repository(root, files)
  const page = { paths: ["apps/web/app/(shop)/[id]/page.tsx"] }

  it.each([
    ["webpack://_N_E/./app/(shop)/[id]/page.tsx?1a2b", undefined, page],
    ["webpack-internal:///(app-pages-browser)/./app/(shop)/[id]/page.tsx", undefined, page],
    ["turbopack:///[project]/apps/web/app/(shop)/%5Bid%5D/page.tsx", undefined, page],
    [`/@fs${root}/apps/admin/src/a.ts`, "stale", { paths: ["apps/admin/src/a.ts"] }],
    ["/src/a.ts", "web", { paths: ["apps/web/src/a.ts"] }],
    ["/src/a.ts", undefined, { paths: ["apps/web/src/a.ts", "apps/admin/src/a.ts"] }],
    ["file:///container/src/a.ts", "admin", { paths: ["apps/admin/src/a.ts"] }],
    ["../node_modules/@shop/ui/Button.vue?vue&type=script", undefined, { paths: ["packages/ui/Button.vue"] }],
    ["/node_modules/.pnpm/@vue+shared@3.5.0/node_modules/@vue/shared/src/a.ts", "web", { name: "@vue/shared" }],
    ["webpack://web/webpack/runtime/a.ts", "runtime", { kind: "unknown" }]
  ])("%s resolves", (name, text, origin) => expect(repository.resolve(name, text)).toMatchObject(origin))
})

it.each([
  [
    { "package.json": `{ "scripts": { "build": "vite build" } }`, "vite.config.mts": "" },
    /sourcemap: true.*vite\.config\.mts/
  ],
  [
    { "package.json": `{ "scripts": { "build": "webpack" } }`, "webpack.config.js": "", "vite.config.ts": "" },
    /devtool.*webpack\.config\.js/
  ],
  [
    { "package.json": `{ "devDependencies": { "vite": "7" } }`, "apps/web/next.config.mjs": "" },
    /productionBrowserSourceMaps.*apps\/web\/next\.config\.mjs/
  ],
  [{ "package.json": `{ "scripts": { "build": "react-scripts build" } }` }, /GENERATE_SOURCEMAP/],
  [{}, /Turn on source maps/]
])("advice names the source map setting of the bundler in use: %j", (contents, advice) => {
  const { root, files } = makeProject(contents)
  expect(sourceMapAdvice(root, files, "playwright.config.ts")).toMatch(advice)
})

it("finds VERA_BROWSER, then Playwright's Chromium, then one on PATH", () => {
  const exe = process.platform === "win32" ? ".exe" : ""
  const { root } = makeProject({ mine: "", own: "", [`chromium${exe}`]: "", [`chromium-headless-shell${exe}`]: "" })
  const find = (isHeadless: boolean, own: string, env = {}) =>
    findChromium({ isHeadless, playwrightPath: join(root, own), env: { PATH: root, ...env } })?.path
  expect(find(true, "own", { VERA_BROWSER: join(root, "mine") })).toBe(join(root, "mine"))
  expect(find(true, "own", { VERA_BROWSER: join(root, "absent") })).toBeUndefined()
  expect(find(true, "own")).toBe(join(root, "own"))
  expect(find(true, "absent")).toBe(join(root, `chromium-headless-shell${exe}`))
  expect(find(false, "absent")).toBe(join(root, `chromium${exe}`))
})
