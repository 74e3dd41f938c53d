import { expect, it } from "vitest"
import { recorded } from "../recorded.ts"

it("a server function selects the tests that it ran for, and those whose server was not recorded", async () => {
  const repo = await recorded(
    { "server/app.ts": 'app.get("/a", () => 1)\napp.get("/b", () => 2)\n' },
    {
      a: { server: ['server/app.ts#app.get("/a")'] },
      b: { server: ['server/app.ts#app.get("/b")'] },
      remote: { gaps: ["server#unrecorded-server"] }
    }
  )
  expect(await repo.after(["server/app.ts", "=> 1", "=> 3"])).toBe("mapped: a remote")
})

it("a script that builds paths from the root accounts for no file, and an inert one is taken for no server", async () => {
  const repo = await recorded(
    {
      "src/cart.ts": "export const total = () => 1\n",
      "bench/time.mjs": `const here = (path) => new URL(\`../\${path}\`, import.meta.url)\nconsole.log(here("a"))\n`,
      "prices.xyz": "1",
      "README.md": "Shop"
    },
    { cart: { browser: ["src/cart.ts#total"] }, remote: { gaps: ["server#unrecorded-server"] } }
  )
  expect(await repo.after({ "prices.xyz": "2" })).toBe("blind: all")
  expect(await repo.after({ "README.md": "Store" })).toBe("inert: none")
  repo.write({ ".vera/config.json": { impact: { inert: ["bench/**"] } } })
  repo.commit()
  await repo.record()
  expect(await repo.after(["src/cart.ts", "1", "2"])).toBe("mapped: cart")
})

it("a result that the server keeps does not hide its function from later tests", async () => {
  const repo = await recorded(
    {
      "server/store.ts":
        "const kept = new Map()\nexport const keep = (key, make) => { if (!kept.has(key)) kept.set(key, make()); return kept.get(key) }\n",
      "server/work.ts": ["lazy", "wrapped", "keyed", "plain", "warmed"]
        .map((name) => `export const ${name} = () => "${name}"\n`)
        .join(""),
      "server/app.ts": `import { keep } from "./store"
import { keyed, lazy, plain, warmed, wrapped } from "./work"
let value
let table
const once = memoize(wrapped)
export const getLazy = () => (value ??= lazy())
export const getWrapped = () => once()
export const getKeyed = () => keep("k", () => keyed())
export const getPlain = (flag) => flag && plain()
export const warm = () => { table = warmed() }
export const getTable = () => table
`
    },
    {
      first: {
        server: ["getLazy", "getWrapped", "getKeyed", "getKeyed > keep()", "getPlain", "warm"]
          .map((it) => `server/app.ts#${it}`)
          .concat(["lazy", "wrapped", "keyed", "plain", "warmed"].map((it) => `server/work.ts#${it}`))
      },
      lazy: { server: ["server/app.ts#getLazy"] },
      wrapped: { server: ["server/app.ts#getWrapped"] },
      keyed: { server: ["server/app.ts#getKeyed", "server/store.ts#keep"] },
      plain: { server: ["server/app.ts#getPlain"] },
      table: { server: ["server/app.ts#getTable"] }
    },
    { shared: { server: ["server/app.ts", "server/work.ts", "server/store.ts"] } }
  )
  expect(await repo.after(["server/work.ts", '"lazy"', "0"])).toBe("mapped: first lazy")
  expect(await repo.after(["server/work.ts", '"wrapped"', "0"])).toBe("mapped: first wrapped")
  expect(await repo.after(["server/work.ts", '"keyed"', "0"])).toBe("mapped: first keyed")
  expect(await repo.after(["server/work.ts", '"warmed"', "0"])).toBe("mapped: first table")
  expect(await repo.after(["server/work.ts", '"plain"', "0"])).toBe("mapped: first")
})

it("a back end that is not recorded is joined by its routes", async () => {
  const repo = await recorded(
    {
      "api/main.py": `from fastapi import FastAPI
app = FastAPI()
RATE = 1

@app.get("/orders/{id}")
def order(id):
    return {"id": id}

@app.post("/orders")
def create():
    return "made"

@app.get("/health")
def health():
    return "up"
`,
      "node/server.js":
        'const express = require("express")\nconst { price } = require("../src/price")\nconst app = express()\napp.get("/quote", (req, res) => res.json(price(1)))\napp.listen(1)\n',
      "src/price.js": "exports.price = (n) => n\nexports.label = () => 'x'\n"
    },
    {
      view: { requests: ["/api/orders/7#GET"], gaps: ["server#unrecorded-server"] },
      create: { requests: ["/api/orders#POST"], gaps: ["server#unrecorded-server"] },
      quote: { requests: ["/quote#GET"], gaps: ["server#unrecorded-server"] },
      offline: { browser: ["src/price.js#exports:label"] }
    }
  )
  expect(await repo.after(["api/main.py", '{"id": id}', "{}"])).toBe("mapped: view")
  expect(await repo.after(["api/main.py", '"made"', '"done"'])).toBe("mapped: create")
  expect(await repo.after(["api/main.py", "RATE = 1", "RATE = 1  # per order"])).toBe("inert: none")
  expect(await repo.after(["api/main.py", "RATE = 1", "RATE = 2"])).toBe("blind: all")
  expect(await repo.after(["api/main.py", '"up"', '"ok"'])).toBe("blind: all")
  expect(await repo.after(["node/server.js", "price(1)", "price(2)"])).toBe("mapped: quote")
  // Shared with the browser, where it never ran.
  expect(await repo.after(["src/price.js", "=> n", "=> -n"])).toMatch(/: create quote view$/)
})

it("a Next.js page that was rendered at build time selects the tests that requested it", async () => {
  const repo = await recorded(
    {
      "package.json": { dependencies: { next: "15" } },
      "lib/text.ts": 'export const motto = () => "Hi"\nexport const stamp = () => "now"\n',
      "app/about/page.tsx":
        'import { motto } from "../../lib/text"\nexport default function About() { return <p>{motto()}</p> }\n',
      "app/(main)/notes/[id]/page.tsx":
        'import { stamp } from "../../../../lib/text"\nexport default function Note({ id }) { return id > 1 && stamp() }\n',
      "middleware.ts": "export function middleware() { return 1 }\n"
    },
    {
      about: { requests: ["/about#GET"] },
      first: { requests: ["/notes/1#GET"], server: ["app/(main)/notes/[id]/page.tsx#Note", "lib/text.ts"] },
      second: { requests: ["/notes/2#GET"], server: ["app/(main)/notes/[id]/page.tsx#Note", "lib/text.ts#stamp"] },
      idle: {}
    }
  )
  expect(await repo.after(["app/about/page.tsx", "<p>", "<p hidden>"])).toBe("mapped: about")
  expect(await repo.after(["lib/text.ts", '"Hi"', '"Ho"'])).toBe("mapped: about")
  expect(await repo.after(["lib/text.ts", '"now"', '"then"'])).toBe("mapped: second")
  expect(await repo.after(["middleware.ts", "1", "2"])).toBe("mapped: about first second")
})

it("code that may have rendered a page at build time selects the tests that got such a page, and no others", async () => {
  const files = {
    "package.json": { devDependencies: { "@sveltejs/kit": "2" } },
    "src/lib/text.ts": "export const title = () => 1\nexport const since = () => 2\nexport const port = 3\n",
    "src/routes/+page.svelte": '<script>import { title } from "../lib/text"</script>\n<h1>{title()}</h1>\n',
    "src/routes/about/+page.server.ts": 'import { since } from "../../lib/text"\nexport const load = () => since()\n',
    "modules/proxy.ts": 'import { port } from "../src/lib/text"\nexport default () => port\n'
  }
  const ran = ["src/routes/+page.svelte#component", "src/lib/text.ts#title"]
  const about = { gaps: ["server#prerendered"] }
  const repo = await recorded(files, { home: { server: ran }, about, other: {} })
  expect(await repo.after(["src/lib/text.ts", "=> 1", "=> 0"])).toBe("mapped: about home")
  expect(await repo.after(["src/lib/text.ts", "=> 2", "=> 0"])).toBe("unreached: about")
  expect(await repo.after(["src/routes/about/+page.server.ts", "since()", "since() + 1"])).toBe("unreached: about")
  expect(await repo.after(["src/lib/text.ts", "= 3", "= 4"])).toBe("blind: all")

  const staticSite = await recorded(files, { home: { browser: ran }, about: {}, other: {} })
  expect(await staticSite.after(["src/lib/text.ts", "=> 2", "=> 0"])).toBe("blind: all")
})

it("a route's loader selects the tests that it ran for, though the browser's build has no code for it", async () => {
  const route = "app/routes/item.tsx"
  const repo = await recorded(
    { [route]: "export const loader = () => 1\nexport default () => <p />\n" },
    { item: { server: [`${route}#loader`], browser: [route], erased: [`${route}#loader`] }, home: { server: [route] } }
  )
  expect(await repo.after([route, "=> 1", "=> 2"])).toBe("mapped: item")
})

it("braces within a Svelte attribute's braces leave its tag whole", async () => {
  const repo = await recorded(
    { "src/Tile.svelte": "<Card icon={icon}>A</Card>\n" },
    { tile: { browser: ["src/Tile.svelte#component"] }, other: {} }
  )
  expect(await repo.after(["src/Tile.svelte", "{icon}", "{{ of: { icon } }}"])).toBe("mapped: tile")
})

it("a document or a tool's file counts once the app is seen to use it, or an unrecorded server names it", async () => {
  const repo = await recorded(
    {
      "server.js": 'export const changes = () => read("CHANGELOG.md")\n',
      ...{ "CHANGELOG.md": "1", ".version": "1", ".editorconfig": "1", "public/codecov.svg": "1" }
    },
    { about: { reads: [".version", "./"] }, badge: { requests: ["/codecov.svg"] }, other: {} }
  )
  expect(await repo.after({ ".version": "2" })).toBe("mapped: about")
  expect(await repo.after({ "public/codecov.svg": "2" })).toBe("mapped: badge")
  expect(await repo.after({ ".editorconfig": "2" })).toBe("inert: none")
  await repo.record({ about: {}, other: { gaps: ["server#unrecorded-server"] } })
  expect(await repo.after({ "CHANGELOG.md": "2" })).toBe("blind: all")
})
