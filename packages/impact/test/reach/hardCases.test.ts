import { runToPromise } from "@vera/core"
import { describe, expect, it } from "vitest"
import { nameSource } from "../../src/footprint/nameSource.ts"
import { readSnapshot } from "../../src/git/Snapshot.ts"
import { ImportGraph } from "../../src/graph/ImportGraph.ts"
import { Evidence, packMap } from "../../src/index.ts"
import { Outlines } from "../../src/outline/Outlines.ts"
import { Impact } from "../../src/reach/Impact.ts"
import { Project } from "../../src/reach/Project.ts"
import { Spread } from "../../src/reach/Spread.ts"
import { recorded } from "../recorded.ts"
import { repository } from "../repository.ts"

const unrecorded = ["server#unrecorded-server"]

describe("no test is missed for", () => {
  it("back-end code named like a notice is no documentation", async () => {
    const paths = ["backend/app/core/security.py", "backend/authors.go", "views/history.ejs", "db/history.sql"]
    const repo = await recorded(Object.fromEntries(paths.map((path) => [path, "ROUNDS = 1\n"])), {
      login: { requests: ["/api/login#POST"], gaps: unrecorded }
    })
    for (const path of paths) expect.soft(await repo.after([path, "1", "2"]), path).toMatch(/: all$/)
  })

  it.each(["", ' lang="ts"'])("a Svelte store read as $store in the script%s", async (lang) => {
    const repo = await recorded(
      {
        "src/main.js":
          'import Cart from "./Cart.svelte"\nimport { user } from "./state.js"\nexport const open = () => [Cart, user]\n',
        "src/state.js":
          'import { writable } from "svelte/store"\nexport const taxRate = writable(0.1)\nexport const user = writable()\n',
        "src/Cart.svelte": `<script${lang}>\nimport { taxRate } from "./state.js"\n$: total = 100 * (1 + $taxRate)\n</script>\n<p>{total}</p>\n`
      },
      { cart: { browser: ["src/Cart.svelte#component"] }, other: {} },
      { shared: { browser: ["src/main.js", "src/state.js", "src/Cart.svelte"] } }
    )
    expect(await repo.after(["src/state.js", "0.1", "0.2"])).toBe("mapped: cart")
  })

  it("a template-only Vue component that gains a script", async () => {
    const repo = await recorded(
      {
        "src/Badge.vue": "<template><b>New</b></template>\n",
        "src/Card.vue":
          '<script setup>\nimport Badge from "./Badge.vue"\nconst id = useId()\n</script>\n<template><Badge /></template>\n'
      },
      { card: { browser: ["src/Card.vue#component"] }, other: { browser: ["src/Card.vue"] } }
    )
    expect(await repo.after(["src/Badge.vue", "New", "Old"])).toBe("mapped: card")
    const scripted =
      '<script setup>\nconst label = ["Old"].join()\n</script>\n<template><b>{{ label }}</b></template>\n'
    expect(await repo.after({ "src/Badge.vue": scripted })).toBe("mapped: card")
  })

  it("a shared function that a server action runs on an unrecorded Next.js server", async () => {
    const repo = await recorded(
      {
        "package.json": { dependencies: { next: "15" } },
        "lib/text.ts": "export const slugify = (s) => s.toLowerCase()\nexport const label = () => 'Save'\n",
        "app/actions.ts":
          '"use server"\nimport { slugify } from "../lib/text"\nexport async function save(title) { return slugify(title) }\n',
        "app/new/Form.tsx":
          '"use client"\nimport { label } from "../../lib/text"\nimport { save } from "../actions"\nexport function Form() { return <form action={save}>{label()}</form> }\n',
        "app/new/page.tsx": 'import { Form } from "./Form"\nexport default function Page() { return <Form /> }\n'
      },
      {
        saves: {
          browser: ["app/new/Form.tsx#Form", "lib/text.ts#label"],
          requests: ["/new#GET", "/new#POST"],
          gaps: unrecorded
        }
      }
    )
    expect(await repo.after(["lib/text.ts", "toLowerCase", "toUpperCase"])).toMatch(/: all$/)
  })

  const app = () =>
    recorded(
      {
        "tsconfig.json": { compilerOptions: { baseUrl: ".", paths: { "@ui/*": ["src/ui/*"], "~/*": ["src/*"] } } },
        "src/main.ts": `import { report } from "./report"
import Dialog from "./Dialog.vue"
export const home = () => 1
export const routes = { report, Dialog, admin: () => import("./admin") }
`,
        "src/report.ts": `import { money } from "./lib"
import icon from "./icon.svg"
import "./report.css"
export const report = () => money(1) + icon
`,
        "src/Dialog.vue":
          "<script setup>\nconst id = useId()\n</script>\n<template>\n<div><p>Hi</p></div>\n</template>\n",
        "src/admin.ts": 'import { Table } from "@ui/Table"\nexport const admin = () => Table()\n',
        "src/ui/Table.ts": "export const Table = () => 1\n",
        "src/icon.svg": "<svg/>",
        "src/report.css": ".report { color: red }\n",
        "src/lib/index.ts": 'export * from "./money"\n',
        "src/lib/money.ts": "export const money = (n) => n\n"
      },
      { home: { browser: ["src/main.ts#home", "src/report.ts", "src/lib/money.ts", "src/Dialog.vue"] } }
    )
  it("a change that breaks the build", async () => {
    const repo = await app()
    for (const [name, change] of [
      ["an export renamed behind export *", ["src/lib/money.ts", "const money", "const formatMoney"]],
      ["a name that a barrel lacks", ["src/report.ts", "{ money }", "{ monie as money }"]],
      ["a deleted picture that is still imported", { "src/icon.svg": null }],
      ["a deleted style sheet that is still imported", { "src/report.css": null }],
      ["a deleted script still imported by an alias", { "src/ui/Table.ts": null }],
      ["a mistyped ~/ import", ["src/report.ts", '"./lib"', '"~/libs"']],
      ["a Vue template that no longer compiles", ["src/Dialog.vue", "</div>", ""]]
    ])
      expect.soft(await repo.after(change), name).toMatch(/: all$/)
  })

  it("a value that a page's inline script reads", async () => {
    const repo = await recorded(
      {
        "public/config.js": 'const API = "/api"\n',
        "views/orders.ejs": '<script src="/config.js"></script><script>fetch(API + "/orders")</script>\n',
        "public/limits.js": "export const MAX = 5\n",
        "public/cart.html": '<script type="module">import { MAX } from "./limits.js"; document.title = MAX</script>\n'
      },
      {
        orders: {
          browser: ["public/config.js"],
          reads: ["views/orders.ejs"],
          requests: ["/orders#GET", "/config.js#GET"]
        },
        cart: { browser: ["public/limits.js"], requests: ["/cart.html#GET", "/limits.js#GET"] }
      }
    )
    expect.soft(await repo.after(["public/config.js", "/api", "/v2"])).toBe("mapped: orders")
    expect.soft(await repo.after(["public/limits.js", "export const", "export {}; const"])).toBe("mapped: cart")
    expect.soft(await repo.after(["public/limits.js", "5", "6"])).toBe("mapped: cart")
  })

  it("a global that a test reads in the page", async () => {
    const repo = await recorded(
      {
        "public/options.js": "var THEME = 1\n",
        "e2e/reads.spec.ts": 'test("reads", ({ page }) => page.evaluate(() => window.THEME))\n'
      },
      { reads: { browser: ["public/options.js"] }, other: {} }
    )
    expect(await repo.after(["public/options.js", "1", "2"])).toBe("mapped: reads")
  })

  it("a template reads a name after a minus sign", async () => {
    const repo = await recorded(
      {
        "src/sizes.ts": "export const OFFSET = 8\n",
        "src/Tip.vue":
          '<script setup>\nimport { OFFSET } from "./sizes"\nconst id = useId()\n</script>\n<template><Pop :top="-OFFSET" /></template>\n'
      },
      { tip: { browser: ["src/Tip.vue#component", "src/sizes.ts"] } }
    )
    expect(await repo.after(["src/sizes.ts", "8", "800"])).toBe("mapped: all")
  })

  it("a constant moved above the effect that it depends on", async () => {
    const [load, read] = ['require("dotenv").config()\n', "const SECRET = process.env.SECRET\n"]
    const rest = "exports.sign = () => SECRET\n"
    const repo = await recorded(
      { "server/auth.js": load + read + rest },
      { login: { server: ["server/auth.js#exports:sign"] } }
    )
    expect(await repo.after({ "server/auth.js": read + load + rest })).toBe("mapped: all")
  })

  it("a Next.js template around a page that an action's redirect rendered", async () => {
    const repo = await recorded(
      {
        "package.json": { dependencies: { next: "15" } },
        "app/notes/[slug]/page.tsx": "export default function Note() { return 1 }\n"
      },
      {
        saves: { requests: ["/new#POST"], server: ["app/notes/[slug]/page.tsx#Note"] },
        other: { server: ["app/notes/[slug]/page.tsx"] }
      }
    )
    expect(await repo.after({ "app/notes/[slug]/template.tsx": "export default () => null\n" })).toBe("mapped: saves")
  })

  it("edits that stop an unbundled script from loading", async () => {
    const repo = await recorded(
      {
        "public/plain.js": "function format() { return 1 }\n",
        "public/main.js": 'import { half } from "./half.js"\nexport const show = () => half()\n',
        "public/half.js": "export const half = () => 1\n",
        "public/app.css": "p { color: red }\n",
        "public/about.html": "About",
        "e2e/idle.spec.ts": 'test("idle", ({ page }) => page.goto("/about.html"))\n'
      },
      { idle: {}, about: { requests: ["/about.html#GET"] } },
      { shared: { browser: ["public/plain.js", "public/main.js", "public/half.js"], requests: ["/main.js#GET"] } }
    )
    for (const change of [
      ["public/plain.js", "function", "export function"],
      ["public/plain.js", "function", "function open() {}\nfunction"],
      ["public/main.js", "./half.js", "./half"],
      ["public/half.js", "export", 'export const fs = require("fs")\nexport'],
      ["public/app.css", "p {", ".a { background: url(./gone.png) }\np {"]
    ])
      expect(await repo.after(change), change[2]).toMatch(/: all$/)
    expect(await repo.after(["public/plain.js", "function", "function pad() {}\nfunction"])).toBe("unreached: none")
    expect(await repo.after(["public/about.html", "About", "Us"])).toBe("mapped: about")
  })

  it("a build that lacks a change to a component's styles is stale", async () => {
    const text =
      "<script setup>\nconst id = useId()\n</script>\n<template><button>Pay</button></template>\n<style scoped>\nbutton { display: block }\n</style>\n"
    const repo = repository({ "src/Pay.vue": text })
    repo.edit("src/Pay.vue", "block", "none")
    const outlines = new Outlines(await runToPromise(readSnapshot(repo.root)))
    expect((await nameSource(outlines, { path: "src/Pay.vue", text }, true)).freshness).toBe("stale")
  })

  it("a server value cached on a request's app or session", async () => {
    const repo = await recorded(
      {
        "server/app.js": `const rates = () => 1
app.get("/rates", (req, res) => {
  if (!req.app.locals.rates) req.app.locals.rates = rates()
  res.json(req.app.locals.rates)
})
`
      },
      {
        first: { server: ["server/app.js#rates", 'server/app.js#app.get("/rates")'] },
        second: { server: ['server/app.js#app.get("/rates")'] }
      }
    )
    expect(await repo.after(["server/app.js", "=> 1", "=> 2"])).toBe("mapped: all")
  })
})

describe("harmless edits", () => {
  const angular = () =>
    recorded(
      {
        "src/main.ts": 'import { routes } from "./routes"\nbootstrap(routes)\n',
        "src/routes.ts":
          'import { Cart } from "./cart.component"\nexport const routes = [{ path: "cart", component: Cart }]\n',
        "src/item.ts": "export interface Item { price: number }\n",
        "src/cart.component.html": "<p>{{ total() }}</p>\n",
        "src/cart.component.ts": `import { Component } from "@angular/core"
import { Item } from "./item"
@Component({ selector: "app-cart", templateUrl: "./cart.component.html" })
export class Cart {
  items: Item[] = []
  total() { return this.items.length }
}
`
      },
      { cart: { browser: ["src/cart.component.ts#Cart.total"] }, other: {} },
      { shared: { browser: ["src/main.ts", "src/routes.ts", "src/cart.component.ts", "src/cart.component.html"] } }
    )
  it("types in and around a decorated class are inert", async () => {
    const repo = await angular()
    expect.soft(await repo.after(["src/item.ts", "number", "number; note?: string"])).toBe("inert: none")
    expect.soft(await repo.after(["src/cart.component.ts", "  items", "  readonly items"])).toBe("inert: none")
    expect.soft(await repo.after(["src/cart.component.ts", "total()", "total(): number"])).toBe("inert: none")
  })

  it("an import sort is inert", async () => {
    const [a, b] = ['import { a } from "./a"\n', 'import { b } from "./b"\n']
    const [x, y] = ['import vue from "@vitejs/plugin-vue"\n', 'import { defineConfig } from "vite"\n']
    const config = "export default defineConfig({ plugins: [vue()] })\n"
    const body = "export const page = () => a() + b()\n"
    const repo = await recorded(
      {
        "vite.config.ts": y + x + config,
        "src/page.ts": b + a + body,
        "src/a.ts": "export const a = () => 1\n",
        "src/b.ts": "export const b = () => 1\n",
        "src/client/page.ts": b + a + body,
        "src/client/a.ts": '"use client"\nexport const a = () => 1\n',
        "src/client/b.ts": "export const b = () => 1\n"
      },
      { page: { browser: ["src/page.ts#page", "src/client/page.ts#page"] }, other: {} },
      { shared: { browser: ["page", "a", "b"].flatMap((it) => [`src/${it}.ts`, `src/client/${it}.ts`]) } }
    )
    expect.soft(await repo.after({ "src/page.ts": a + b + body })).toBe("inert: none")
    expect.soft(await repo.after({ "src/client/page.ts": a + b + body })).toBe("inert: none")
    expect.soft(await repo.after({ "vite.config.ts": x + y + config })).toBe("inert: none")
  })

  it("formatters' changes to JSX text and Vue templates are inert", async () => {
    const repo = await recorded(
      {
        "src/A.tsx": "export const A = ({ n }) => <p>You have <b>{n}</b> items</p>\n",
        "src/B.vue": '<script setup>\nconst id = useId()\n</script>\n<template>\n<input a="1" b="2" />\n</template>\n'
      },
      { a: { browser: ["src/A.tsx#A", "src/B.vue#component"] } }
    )
    expect.soft(await repo.after(["src/A.tsx", "have <b>", 'have{" "}\n<b>'])).toBe("inert: none")
    expect.soft(await repo.after(["src/B.vue", ' a="1" b="2" ', '\n  a="1"\n  b="2"\n'])).toBe("inert: none")
  })
})

describe("selection comes to an end for", () => {
  it("a long chain of imports", async () => {
    // Held in memory, since committing this many files takes seconds.
    const paths = Array.from({ length: 8000 }, (_, at) => `src/m${at}.ts`)
    const edges = new Map(paths.map((path, at) => [path, at ? [["./m", "static", paths[at - 1]]] : []]))
    const importers = new Map(paths.map((path, at) => [`>${path}`, paths.slice(at + 1, at + 2)]))
    const index = { get: (path) => ({ edges: edges.get(path) }), having: (key) => importers.get(key) ?? [] }
    const footprint = (test, loaded) => ({ test, tree: {}, channels: { browser: loaded.map((path) => [path, []]) } })
    const map = packMap([footprint("first", paths.slice(0, -1)), footprint("last", paths.slice(-1))])
    const evidence = new Evidence([{ map }])
    const settings = { folder: "", config: {} }
    const project = new Project({}, new ImportGraph(paths, index), evidence, [], settings, [], new Map())
    const impact = new Impact(paths[0])
    await new Spread(project, impact, "code", "an effect").load(paths[0])
    expect(impact.selected).toBe(evidence.all)
  })

  it("a module that exports its own namespace", async () => {
    const repo = await recorded(
      {
        "src/cart.ts": 'export * as Cart from "./cart"\nexport const MAX = 1\n',
        "src/main.ts": 'import { Cart } from "./cart"\nexport const add = () => Cart.MAX\n'
      },
      { a: { browser: ["src/main.ts#add", "src/cart.ts"] } }
    )
    expect(await repo.after(["src/cart.ts", "1", "2"])).toBe("mapped: all")
  })
})
