import { expect, it } from "vitest"
import { recorded } from "../recorded.ts"

const app = (files = {}) =>
  recorded(
    {
      ".gitignore": "node_modules\n",
      "package.json": { dependencies: { icons: "1", dates: "1" } },
      "node_modules/icons/package.json": { module: "index.js", types: "index.d.ts" },
      "node_modules/icons/index.js": 'export * from "./all.js"\n',
      "node_modules/icons/all.js": "export const Cart = 1\nexport const Bin = 2\n",
      "node_modules/icons/index.d.ts": "export declare const Cart: Icon\nexport interface Icon {}\n",
      "src/main.ts":
        'import { Shop } from "./shop"\nimport { store } from "./store"\nexport const start = () => [Shop, store, import("./admin")]\n',
      "src/shop.ts": 'import { Base } from "./base"\nexport class Shop extends Base {}\n',
      "src/base.ts": 'import { Cart } from "icons"\nexport class Base {}\nexport const icon = () => Cart\n',
      "src/store.ts": "export const store = createStore()\n",
      "src/admin.ts": 'import { day } from "dates"\nexport const today = () => day()\n',
      ...files
    },
    { icon: { browser: ["src/base.ts#icon"] }, other: {} },
    { shared: { browser: ["src/main.ts", "src/shop.ts", "src/base.ts", "src/store.ts"], packages: ["icons"] } }
  )

const using = (file, line, from, to) => [
  [file, "export", `${line}\nexport`],
  [file, from, to]
]

it("an import that can stop its module from loading selects every test that loads it", async () => {
  const repo = await app()
  const importing = (line, name) => repo.after(...using("src/base.ts", line, "=> Cart", `=> [Cart, ${name}]`))
  expect(await importing('import { Shop } from "./shop"', "Shop")).toBe("mapped: all")
  expect(await importing('import { title } from "process"', "title")).toBe("mapped: all")
  expect(await importing('import { Trash } from "icons"', "Trash")).toBe("global: all")
  expect(await importing('import { Bin } from "icons"', "Bin")).toBe("mapped: icon")
  expect(await repo.after(["src/base.ts", "export", 'export { Icon } from "icons"\nexport'])).toBe("unreached: none")
})

it("removing a package that untested code still imports selects every test", async () => {
  const repo = await app()
  expect(await repo.after({ "package.json": { dependencies: { icons: "1" } } })).toBe("global: all")
})

it("removing an import takes no effect away if the entry point loads the module anyway", async () => {
  const base = (name) => `import { store } from "./${name}"\nexport class Base {}\nexport const icon = () => store\n`
  const without = { "src/base.ts": "export class Base {}\nexport const icon = () => 1\n" }
  expect(await (await app({ "src/base.ts": base("store") })).after(without)).toBe("mapped: icon")
  const alone = await app({ "src/base.ts": base("own"), "src/own.ts": "export const store = createStore()\n" })
  expect(await alone.after(without)).toBe("mapped: all")
})

it("an import that only seems unused selects the tests that ran code needing it", async () => {
  const repo = await recorded(
    {
      "server/id.js": 'import crypto from "node:crypto"\nexport const id = () => crypto.randomBytes(4)\n',
      "src/Old.tsx": 'import React from "react"\nexport const Old = () => <p />\n'
    },
    { id: { server: ["server/id.js#id"] }, old: { browser: ["src/Old.tsx#Old"] } }
  )
  expect(await repo.after(["server/id.js", 'import crypto from "node:crypto"', ""])).toBe("mapped: id")
  expect(await repo.after(["src/Old.tsx", 'import React from "react"', ""])).toBe("mapped: old")
})

it("a tag that brings in a component's global styles selects the tests that load its user", async () => {
  const repo = await recorded(
    {
      "src/Page.vue": "<script setup>\nconst id = useId()\n</script>\n<template><p /></template>\n",
      "src/Loud.vue": "<template><b /></template>\n<style>\nbutton { display: none }\n</style>\n",
      "src/Calm.vue": "<template><b /></template>\n"
    },
    { page: { browser: ["src/Page.vue#component"] }, other: { browser: ["src/Page.vue"] } }
  )
  expect(await repo.after(["src/Page.vue", "<p />", "<Loud />"])).toBe("mapped: all")
  expect(await repo.after(["src/Page.vue", "<p />", "<Calm />"])).toBe("mapped: page")
})
