import { describe, expect, it } from "vitest"
import { recorded } from "../recorded.ts"

const shop = () =>
  recorded(
    {
      "tsconfig.json": { compilerOptions: { baseUrl: ".", paths: { "@/*": ["src/*"] } } },
      "src/main.ts": `import { total, coupon, unused } from "./cart"
import { search } from "@/search"
import { register } from "./plugins"
import { APP_NAME } from "./constants"
register(APP_NAME)
export const routes = { total, coupon, unused, search, admin: () => import("./admin") }
`,
      "src/constants.ts": `export const TAX = 0.08
export const PAGE_SIZE = 20
export const APP_NAME = "Shop"
export const SPARE = 1
export enum Sort { Price = "price", Name = "name" }
export const LIMITS = { max: 5 }
export const DOUBLE = LIMITS.max * 2
export interface Item { price: number }
`,
      "src/barrel.ts": 'export * from "./constants"\nexport { TAX as RATE } from "./constants"\n',
      "src/cart.ts": `import { RATE, type Item } from "./barrel"
import * as constants from "./constants"
/** Sums. */
export function total(items: Item[]) {
  return items.map((item) => item.price).length * (1 + RATE)
}
export const coupon = (code: string) => code.length < constants.DOUBLE
export function unused() { return 1 }
export class Basket {
  capacity = 3
  isFull(count) { return count >= this.capacity }
}
`,
      "src/search.ts": `import { PAGE_SIZE, Sort } from "./constants"
import { twice } from "./maths"
export const search = (TAX) => [TAX, Sort.Name, twice(PAGE_SIZE), half(2)]
const half = (n) => n / 2
`,
      "src/maths.ts": "export const twice = (n) => n * 2\n",
      "src/plugins.ts": "export const register = (name) => { document.title = name }\n",
      "src/admin.ts": 'import { TAX } from "./constants"\nconsole.log("admin")\nexport const report = () => TAX\n',
      "src/effects.ts": "window.patched = true\nexport const helper = () => 1\n",
      "src/pure.ts": "export const helper = () => 1\n"
    },
    {
      total: { browser: ["src/cart.ts#total", "src/cart.ts#total > items.map()"] },
      coupon: { browser: ["src/cart.ts#coupon"] },
      basket: { browser: ["src/cart.ts#Basket.isFull"] },
      search: { browser: ["src/search.ts#search"] },
      admin: { browser: ["src/main.ts#routes.admin", "src/admin.ts"] }
    },
    {
      shared: {
        browser: ["src/main.ts", "src/cart.ts", "src/search.ts", "src/constants.ts", "src/plugins.ts#register"],
        erased: ["src/search.ts#half"]
      }
    }
  )

describe("an edit to a function", () => {
  it("selects the tests that ran it, and says so", async () => {
    const repo = await shop()
    repo.edit("src/cart.ts", "item.price", "item.price * 2")
    expect((await repo.check()).tests).toMatchObject([
      { name: "total", reasons: [{ kind: "code", path: "src/cart.ts", detail: "ran total > items.map()" }] }
    ])
  })

  it("that no test ran is listed as unreached", async () => {
    const repo = await shop()
    repo.edit("src/cart.ts", "return 1", "return 2")
    expect(await repo.check()).toMatchObject({
      tests: [],
      changes: [{ effect: "unreached", unreached: [{ name: "unused", line: 8 }] }]
    })
  })

  it("that the bundler folded away selects the tests that ran its callers", async () => {
    const repo = await shop()
    expect(await repo.after(["src/search.ts", "n / 2", "n / 3"])).toBe("mapped: search")
    expect(await repo.after(["src/maths.ts", "n * 2", "n * 3"])).toBe("mapped: search")
  })
})

it("comments, formatting, line endings and types select nothing", async () => {
  const repo = await shop()
  const cart = repo.read("src/cart.ts")
  for (const change of [
    ["src/cart.ts", "/** Sums. */", "// Adds up.\n\n"],
    [
      "src/cart.ts",
      'import { RATE, type Item } from "./barrel"',
      "import {\n  type Item,\n  RATE,\n} from './barrel';"
    ],
    ["src/cart.ts", "(code: string) => code.length", "(code: string | number): boolean => ((code as string)!).length"],
    ["src/cart.ts", "  capacity = 3", "  private readonly capacity: number = 3"],
    ["src/cart.ts", "export function unused", "export type Extra = string\nexport function unused"],
    ["src/constants.ts", "price: number", "price: bigint; name?: string"],
    { "src/cart.ts": `\uFEFF${cart.replaceAll("\n", "\r\n")}` },
    { "src/env.d.ts": "declare const VERSION: string\n" }
  ])
    expect(await repo.after(change)).toBe("inert: none")
})

it("a top-level value selects the tests that ran code reading it", async () => {
  const repo = await shop()
  // Through a renaming barrel; a parameter of the same name is no reader, and neither is a function that did not run.
  expect(await repo.after(["src/constants.ts", "0.08", "0.2"])).toBe("mapped: total")
  expect(await repo.after(["src/constants.ts", "20", "30"])).toBe("mapped: search")
  expect(await repo.after(["src/constants.ts", '"name"', '"title"'])).toBe("mapped: search")
  expect(await repo.after(["src/constants.ts", "max: 5", "max: 6"])).toBe("mapped: coupon")
  expect(await repo.after(["src/cart.ts", "capacity = 3", "capacity = 4"])).toBe("mapped: basket")
  expect(await repo.after(["src/constants.ts", "SPARE = 1", "SPARE = 2"])).toBe("unreached: none")
})

it("what happens at load time selects every test that loaded the file", async () => {
  const repo = await shop()
  expect(await repo.after(["src/constants.ts", '"Shop"', '"Store"'])).toBe("mapped: all")
  expect(await repo.after(["src/constants.ts", "{ max: 5 }", "null"])).toBe("mapped: all")
  expect(await repo.after(["src/constants.ts", "SPARE = 1", 'SPARE = JSON.parse("{")'])).toBe("mapped: all")
  expect(await repo.after(["src/constants.ts", "SPARE = 1", "SPARE = DOUBLE"])).toBe("mapped: all")
  expect(await repo.after(["src/cart.ts", "return 1", "return /(/"])).toMatch(/: all$/)
  expect(await repo.after(["src/admin.ts", '"admin"', '"staff"'])).toBe("mapped: admin")
  // The build had dropped this module, so no footprint holds it.
  expect(await repo.after(["src/maths.ts", "export", "throw new Error()\nexport"])).toBe("mapped: all")
})

it("a new import counts as an effect only if the module has one", async () => {
  const repo = await shop()
  const use = (module) => [
    ["src/cart.ts", "/** Sums. */", `import { helper } from "./${module}"`],
    ["src/cart.ts", "code.length <", "helper() <"]
  ]
  expect(await repo.after(...use("pure"))).toBe("mapped: coupon")
  expect(await repo.after(...use("effects"))).toBe("mapped: all")
})

it("a change that breaks the build selects every test", async () => {
  const repo = await shop()
  expect(await repo.after(["src/cart.ts", "return 1", "return ("])).toBe("global: all")
  expect(await repo.after(["src/admin.ts", "{ TAX }", "{ TAKS as TAX }"])).toBe("global: all")
  expect(await repo.after(["src/admin.ts", "./constants", "./nowhere"])).toBe("global: all")
  expect(await repo.after(["src/cart.ts", "export function unused", "function unused"])).toBe("global: all")
  expect(await repo.after({ "src/maths.ts": null })).toBe("global: all")
})

it("added, renamed and unknown files", async () => {
  const repo = await shop()
  expect(await repo.after({ "src/later.ts": "export const later = () => 1\n" })).toBe("unreached: none")
  expect(await repo.after({ "src/routes/new.ts": "export default () => 1\n" })).toBe("blind: all")
  expect(await repo.after(["src/effects.ts", "true", "false"])).toBe("blind: all")
  expect(await repo.after({ "server/app.rb": "puts 1\n" })).toBe("blind: all")
  for (const path of ["vite.config.ts", ".env", "db/migrations/001.sql", "tsconfig.app.json", "compose.yaml"])
    expect(await repo.after({ [path]: "export default {}\n" }), path).toBe("global: all")
  for (const path of [
    "README.md",
    "docs/guide.md",
    "src/cart.test.ts",
    ".github/workflows/ci.yml",
    "eslint.config.js",
    "LICENSE"
  ])
    expect(await repo.after({ [path]: "export default 1\n" }), path).toBe("inert: none")

  repo.git("mv", "src/maths.ts", "src/numbers.ts")
  repo.edit("src/search.ts", "./maths", "./numbers")
  const report = await repo.check()
  expect(report.changes).toContainEqual(
    expect.objectContaining({ path: "src/numbers.ts", oldPath: "src/maths.ts", status: "renamed" })
  )
  expect(report.tests.map((test) => test.name)).toEqual(["search"])
})

it("a file that takes over another's imports counts as a change to all of it", async () => {
  const repo = await shop()
  expect(await repo.after({ "src/admin.js": "export const report = () => 0\n" })).toBe("mapped: admin")
  repo.write({ "src/admin/index.js": "export const report = () => 0\n" })
  repo.commit()
  await repo.record()
  expect(await repo.after({ "src/admin/index.js": null })).toBe("mapped: admin")
})

it("settings can name inert and global files, but cannot hide a test", async () => {
  const repo = await shop()
  repo.write({ ".vera/config.json": { impact: { inert: ["notes/**", "e2e"], global: ["src/search.ts"] } } })
  repo.commit()
  expect(await repo.after({ "notes/plan.xyz": "x" })).toBe("inert: none")
  expect(await repo.after(["src/search.ts", "n / 2", "n / 3"])).toBe("global: all")
  expect(await repo.after(["e2e/total.spec.ts", "{}", "{ run() }"])).toBe("mapped: total")
})

it("--files takes a file as changed throughout", async () => {
  const repo = await shop()
  expect(await repo.selected({ files: ["src/cart.ts"] })).toEqual(["basket", "coupon", "total"])
  expect(await repo.selected({ cwd: `${repo.root}/src`, files: ["search.ts"] })).toEqual(["search"])
  await expect(repo.check({ files: ["src/typo.ts"] })).rejects.toMatchObject({ code: "usage", exitCode: 1 })
})

it("code that the build imports selects every test, as far as the build reads it", async () => {
  const repo = await recorded(
    {
      "vite.config.ts": 'import { base } from "./src/site"\nexport default { base: base() }\n',
      "src/site.ts": 'export const base = () => "/"\nexport const title = () => "Shop"\n'
    },
    { home: { browser: ["src/site.ts#title"] }, other: { browser: ["src/site.ts"] } }
  )
  expect(await repo.after(["src/site.ts", '"/"', '"/shop"'])).toBe("global: all")
  expect(await repo.after(["src/site.ts", '"Shop"', '"Store"'])).toBe("mapped: home")
})

it("follows aliases that only the bundler knows, workspace packages, CommonJS and plain scripts", async () => {
  const repo = await recorded(
    {
      "packages/money/package.json": { name: "@shop/money", main: "dist/index.js" },
      "packages/money/src/index.ts": "export const CENTS = 100\n",
      "app/a.ts":
        'import { CENTS } from "@shop/money"\nimport { SIZE } from "$lib/sizes"\nexport const pay = () => CENTS\nexport const page = () => SIZE\n',
      "app/lib/sizes.ts": "export const SIZE = 1\n",
      "old/limits.js": "exports.MAX = 1\nexports.within = (n) => n < exports.MAX\n",
      "old/use.js": 'const { MAX } = require("./limits")\nmodule.exports = { top: () => MAX }\n',
      "public/one.js": "var GREETING = 'hi'\n",
      "public/two.js": "function greet() { return window.GREETING }\n"
    },
    {
      pay: { browser: ["app/a.ts#pay"] },
      page: { browser: ["app/a.ts#page"] },
      top: { browser: ["old/use.js#default.top", "old/limits.js"] },
      within: { browser: ["old/limits.js#exports:within"] },
      greet: { browser: ["public/two.js#greet", "public/one.js"] }
    }
  )
  expect(await repo.after(["packages/money/src/index.ts", "100", "1000"])).toBe("mapped: pay")
  expect(await repo.after(["app/lib/sizes.ts", "1", "2"])).toBe("mapped: page")
  expect(await repo.after(["old/limits.js", "MAX = 1", "MAX = 2"])).toBe("mapped: top within")
  expect(await repo.after(["public/one.js", "hi", "hello"])).toBe("mapped: greet")
})

it("Vue and Svelte components", async () => {
  const repo = await recorded(
    {
      "src/types.ts": "export interface Props { label: string }\nexport interface Other { a: 1 }\n",
      "src/composables/limit.ts": "export const LIMIT = 3\n",
      "src/Button.vue": `<script setup lang="ts">
import type { Props } from "./types"
const props = defineProps<Props>()
const count = ref(0)
function press() { count.value++ }
</script>
<template>
  <!-- The main action -->
  <button class="cta" @click="press">{{ label }} {{ LIMIT }}</button>
</template>
<style scoped>
button { color: red }
</style>
`,
      "src/Page.svelte":
        '<script>\nimport Count from "./Count.svelte"\nimport { LIMIT } from "./composables/limit"\nload(LIMIT)\n</script>\n<Count />\n',
      "src/Badge.vue": "<template><b>New</b></template>\n",
      "src/Card.vue": "<script setup>\nconst id = useId()\n</script>\n<template><badge-icon /><Badge /></template>\n",
      "src/Count.svelte":
        "<script module>\nexport const STEP = 1\n</script>\n<script>\nlet count = $state(0)\n</script>\n<p>{count + STEP}</p>\n"
    },
    {
      shows: { browser: ["src/Button.vue#component"], styles: ["button", ".cta"] },
      presses: { browser: ["src/Button.vue#component", "src/Button.vue#press"], styles: ["button"] },
      card: { browser: ["src/Card.vue#component"], styles: ["button"] },
      count: { browser: ["src/Count.svelte#component"] }
    },
    {
      shared: {
        browser: ["src/Button.vue", "src/Card.vue", "src/Count.svelte", "src/Page.svelte", "src/composables/limit.ts"]
      }
    }
  )
  expect(await repo.after(["src/Button.vue", "count.value++", "count.value--"])).toBe("mapped: presses")
  expect(await repo.after(["src/Button.vue", "{{ label }}", "{{ label }}!"])).toBe("mapped: presses shows")
  expect(await repo.after(["src/Button.vue", "color: red", "color: blue"])).toBe("mapped: presses shows")
  expect(await repo.after(["src/Button.vue", "The main", "Our main"])).toBe("inert: none")
  expect(await repo.after(["src/types.ts", "label: string", "label: boolean"])).toBe("mapped: presses shows")
  expect(await repo.after(["src/types.ts", "a: 1", "a: 2"])).toBe("inert: none")
  expect(await repo.after(["src/Badge.vue", "New", "Old"])).toBe("mapped: card")
  expect(await repo.after(["src/Count.svelte", "STEP = 1", "STEP = 2"])).toBe("mapped: count")
  expect(await repo.after(["src/Count.svelte", "<p>", "<p hidden>"])).toBe("mapped: count")
  expect(await repo.after(["src/composables/limit.ts", "3", "4"])).toBe("mapped: presses shows")
})

it("a test whose browser code is not all recorded is selected for any code change", async () => {
  const repo = await recorded(
    { "src/a.ts": "export const a = () => 1\nexport const b = () => 2\n" },
    {
      a: { browser: ["src/a.ts#a"] },
      lost: { gaps: ["browser#lost-page"] },
      whole: { browser: ["src/a.ts"], opaque: ["src/a.ts"] },
      none: {}
    }
  )
  expect(await repo.after(["src/a.ts", "2", "3"])).toBe("mapped: lost whole")
  expect(await repo.after(["src/a.ts", "export", "// note\nexport"])).toBe("inert: none")
})
