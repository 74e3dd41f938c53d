import { existsSync } from "node:fs"
import { join } from "node:path"
import { FootprintStore, runToPromise } from "@vera/core"
import { Effect } from "effect"
import { expect, test } from "vitest"
import { readData } from "../../src/data/readData.ts"
import { drawFaults } from "../../src/faults/index.ts"
import { isData, isScript } from "../../src/fileKinds.ts"
import { Evidence, FileFootprintStore, faultKinds, openCheckout } from "../../src/index.ts"
import { Outlines } from "../../src/outline/Outlines.ts"
import { Project } from "../../src/reach/Project.ts"
import { outlineModule } from "../../src/source/outlineModule.ts"
import { outlineSheets } from "../../src/styles/outlineSheets.ts"
import { recorded } from "../recorded.ts"

const sum = `sha512-${"A".repeat(86)}==`
const lockfiles = {
  "package-lock.json": JSON.stringify(
    {
      lockfileVersion: 3,
      packages: { "": { dependencies: { dates: "1" } }, "node_modules/dates": { version: "1.0.0", integrity: sum } }
    },
    null,
    2
  ),
  "pnpm-lock.yaml": `lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      dates:
        specifier: '1'
        version: 1.0.0
packages:
  dates@1.0.0:
    resolution: {integrity: ${sum}}
snapshots:
  dates@1.0.0: {}
`,
  "yarn.lock": `# yarn lockfile v1\n\ndates@1:\n  version "1.0.0"\n  integrity ${sum}\n`
}

const sources = {
  ".gitignore": "node_modules\n",
  "package.json": '{ "dependencies": { "dates": "1" } }',
  "node_modules/dates/package.json": '{ "name": "dates", "version": "1.0.0" }',
  "node_modules/dates/index.js": "export function format(date) {\n  return String(date)\n}\n",
  "vite.config.ts": "export default { build: { sourcemap: true }, }\n",
  "index.html":
    '<body>\n<!-- <b> -->\n<div id="root">é</div>\n<script type="module" src="/src/App.tsx"></script>\n</body>',
  "src/App.tsx": `"use client"
import "./app.css"
import { format } from "dates"
import { limits } from "./limits"
console.log("é 🙂")
const row = (id: number) => ({ id })
export default function App({ count }: { count: number }) {
  "use no memo"
  if (count > limits.most) fetch("/api/cart")
  return <p data-testid="total">Total {format(count * 2)}<a href="/help">{/* none */}</a></p>
}
`,
  "src/limits.ts": `export const limits = { most: 3, secret: "hunter2-hunter2", sizes: ["s", "m"] }
export enum Size { Small = "s" }
export class Cart { isOpen = true; clear() { this.isOpen = false } }
`,
  "src/neverLoaded.ts": "export function neverRan() {\n  return 1\n}\n",
  "src/Card.vue": `<script setup lang="ts">
defineProps<{ title: string }>()
const close = () => history.back()
</script>
<template>
  <button v-if="title.length > 1" aria-label="Close" @click="close">{{ title }}</button>
</template>
<style scoped lang="less">
.card { color: red }
</style>
`,
  "src/Tag.svelte": "<script>\nlet { name } = $props()\n</script>\n<span>{name}</span>\n",
  "src/app.css": "/* é */\n.total { color: red }\n@keyframes spin { to { opacity: 0 } }\n",
  "locales/en.json": '{ "cart": { "total": "Total", "key": "hunter2-hunter2", "most": 3 } }',
  "locales/de.yml": "cart:\n  total: Summe\n  note: |\n    Zwei Zeilen\n",
  "public/logo.svg": "<svg/>",
  "e2e/cart.spec.ts": 'import { open } from "./CartPage"\ntest("cart", () => open())\n',
  "e2e/CartPage.ts": 'export const open = () => page.getByTestId("total")\n'
}

const setUp = async (files) => {
  const app = await recorded(files, { cart: { browser: ["src/App.tsx#App", "src/limits.ts"], packages: ["dates"] } })
  const checkout = await runToPromise(openCheckout({ cwd: app.root }))
  const load = Effect.flatMap(FootprintStore, (store) => store.load)
  const { layers } = await runToPromise(Effect.provide(load, FileFootprintStore(app.root)))
  const projects = [{ testIdAttribute: "data-testid" }]
  const suites = [{ config: "playwright.config.ts", projects, globalFiles: [], tests: [{ file: "e2e/cart.spec.ts" }] }]
  const project = await Project.load({
    ...checkout,
    outlines: new Outlines(checkout.snapshot),
    evidence: new Evidence(layers),
    suites
  })
  const draw = async (options = {}) => {
    const faults = []
    for await (const fault of drawFaults(project, { seed: 1, kinds: faultKinds, skip: new Set(), ...options }))
      faults.push(fault)
    return faults
  }
  const textAfter = ({ path, range, text }) => {
    const before = existsSync(join(app.root, path)) ? app.read(path).replace(/^\uFEFF/, "") : ""
    return range ? before.slice(0, range[0]) + text + before.slice(range[1]) : text
  }
  return { ...app, draw, textAfter }
}

const asSavedOnWindows = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      /^(src|locales)\//.test(path) ? `\uFEFF${text.replaceAll("\n", "\r\n")}` : text
    ])
  )

test("every kind is drawn, each fault still parses, and CRLF and a BOM change nothing", async () => {
  const files = { ...sources, "package-lock.json": lockfiles["package-lock.json"] }
  const described = []
  for (const app of [await setUp(files), await setUp(asSavedOnWindows(files))]) {
    const faults = await app.draw()
    expect(new Set(faults.slice(0, faultKinds.length).map((it) => it.kind))).toEqual(new Set(faultKinds))
    for (const edit of faults.flatMap((it) => it.edits).filter((it) => it.text !== null)) {
      const text = app.textAfter(edit)
      if (isScript(edit.path)) expect(() => outlineModule(edit.path, text), text).not.toThrow()
      if (isData(edit.path)) expect(() => readData(edit.path, text), text).not.toThrow()
      if (/\.(css|vue)$/.test(edit.path)) expect(() => outlineSheets(edit.path, text), text).not.toThrow()
    }
    described.push(faults.map(({ path, line, change }) => `${path}:${line} ${change}`).sort())
  }
  expect(described[1]).toEqual(described[0])
  expect(described[0]).toEqual(
    expect.arrayContaining([
      "src/neverLoaded.ts:2 neverRan throws",
      "src/App.tsx:9 App throws",
      "src/limits.ts:1 an entry of limits is gone",
      "src/limits.ts:2 a value of Small differs",
      "src/limits.ts:3 a value of isOpen differs",
      "src/Card.vue:6 a <button> is hidden",
      "src/Card.vue:9 .card is hidden",
      "src/Tag.svelte:4 a <span> is hidden",
      "src/app.css:2 .total is hidden",
      "locales/de.yml:2 total differs",
      "e2e/CartPage.ts:1 open throws"
    ])
  )
  expect(described[0].join("\n")).not.toMatch(/hunter2|<b>|to is hidden/)
})

test("a seed fixes the order, and skipped faults are not drawn", async () => {
  const { draw } = await setUp(sources)
  const ids = async (options) => (await draw(options)).map((it) => it.id)
  const first = await ids()
  expect(await ids()).toEqual(first)
  expect(await ids({ seed: 2 })).not.toEqual(first)
  expect(await ids({ seed: 2, skip: new Set(first.slice(1)) })).toEqual([first[0]])
})

test.each(Object.keys(lockfiles))("a broken package shows in %s as a change to that package", async (name) => {
  const app = await setUp({ ...sources, [name]: lockfiles[name] })
  const [{ edits, change }] = await app.draw({ kinds: ["package"] })
  expect(change).toBe("dates has other content, in which format throws")
  expect(edits.map((it) => it.path)).toEqual([name, "node_modules/dates/index.js"])
  app.write({ [name]: app.textAfter(edits[0]) })
  expect((await app.check()).tests[0].reasons).toMatchObject([{ kind: "package", detail: "loaded dates" }])
})
