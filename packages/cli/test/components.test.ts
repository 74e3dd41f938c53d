import { check } from "@vera/impact"
import { expect, it } from "vitest"
import { calculator, names } from "./app.ts"

const files = {
  "index.html": `<div id="a"></div><script type="module" src="/src/main.js"></script>
`,
  "vite.config.js": `import { svelte } from "@sveltejs/vite-plugin-svelte"
import vue from "@vitejs/plugin-vue"
export default { plugins: [svelte(), vue()], build: { sourcemap: true }, cacheDir: "dist/.vite", logLevel: "error" }
`,
  "src/main.js": `import {mount} from 'svelte'; import {createApp} from 'vue'
import Count from './Count.svelte'; import Plain from './Plain.svelte'; import Btn from './Btn.vue'; import Static from './Static.vue'; import Opt from './Opt.vue'
const target=document.querySelector('#a')
const pages={count:()=>mount(Count,{target}),plain:()=>mount(Plain,{target}),btn:()=>createApp(Btn).mount(target),stat:()=>createApp(Static).mount(target),opt:()=>createApp(Opt).mount(target),
 work:()=>{const w=new Worker(new URL('./w.js',import.meta.url),{type:'module'});w.onmessage=e=>{target.innerHTML='<button>'+e.data+'</button>'};w.postMessage(2)}}
pages[location.hash.slice(1)]()
`,
  "src/k.js": `export const STEP = 1
export function sq(n){ return n*n }
`,
  "src/w.js": `import {sq} from "./k.js"
onmessage = e => postMessage(sq(e.data))
`,
  "src/Count.svelte": `<script>
  import {STEP} from './k.js'
  let n = $state(0)
  function inc() { n += STEP }
</script>
<button class="c" onclick={inc}>Count {n}</button>
<style>.c { color: red }</style>
`,
  "src/Plain.svelte": `<button>Plain</button>
`,
  "src/Static.vue": `<template><button>Static</button></template>
`,
  "src/Btn.vue": `<script setup lang="ts">
import {ref} from 'vue'
const n = ref<number>(0)
function dec() { n.value-- }
</script>
<template><button @click="dec">Btn {{n}}</button></template>
<style scoped>button { color: blue }</style>
`,
  "src/Opt.vue": `<template><button @click="up">Opt {{n}}</button></template>
<script>
export default { data() { return {n: 5} }, methods: { up() { this.n++ } } }
</script>
`,
  "e2e/add.spec.js": `import { expect, test } from "@playwright/test"
for (const name of ["count", "plain", "btn", "stat", "opt", "work"])
  test(name, async ({ page }) => { await page.goto("/#" + name); await expect(page.locator("button")).toBeVisible({ timeout: 20_000 }) })
for (const name of ["count", "btn", "opt"])
  test(name + "!", async ({ page }) => { await page.goto("/#" + name); await page.click("button") })
`,
  "e2e/double.spec.js": ""
}

it.each(["preview", "dev"])(
  "narrows edits to Vue and Svelte components and to a worker under vite %s",
  async (mode) => {
    const app = await calculator(files, { isBuilt: mode === "preview" })
    const vite = `node node_modules/vite/bin/vite.js ${mode} --host 127.0.0.1 --port ${app.port}`
    app.edit("playwright.config.js", JSON.stringify(app.start), JSON.stringify(vite))
    app.commit()
    expect(await app.vera("test --json")).toMatchObject({
      code: 0,
      report: { recorded: 9, warnings: [], app: { build: "verified" } }
    })
    for (const [path, from, to, tests] of [
      ["src/Count.svelte", "+= STEP", "-= STEP", "count!"],
      ["src/Count.svelte", "Count {", "Sum {", "count count!"],
      ["src/Count.svelte", "red", "blue", "count count!"],
      ["src/Plain.svelte", "Plain", "Simple", "plain"],
      ["src/Btn.vue", "value--", "value++", "btn!"],
      ["src/Btn.vue", "Btn {", "Button {", "btn btn!"],
      ["src/Btn.vue", "blue", "red", "btn btn!"],
      ["src/Static.vue", "Static", "Fixed", "stat"],
      ["src/Opt.vue", "n++", "n--", "opt!"],
      ["src/Opt.vue", "Opt {", "Option {", "opt opt!"],
      ["src/k.js", "= 1", "= 2", "count!"],
      ["src/k.js", "n*n", "n+n", "work"]
    ]) {
      app.edit(path, from, to)
      expect(
        names(await check({ cwd: app.root }))
          .sort()
          .join(" "),
        `${path}: ${from}`
      ).toBe(tests)
      app.reset()
    }
  }
)
