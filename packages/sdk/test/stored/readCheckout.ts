import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { StepLibrary } from "@vera/catalog/steps"
import { FootprintStore, RunStore } from "@vera/core"
import { FileFootprintStore, readSettings } from "@vera/impact"
import { FileVault } from "@vera/runner"
import * as Effect from "effect/Effect"
import { FileBaseline } from "../../src/radar/FileBaseline.ts"
import { fileRepairStore } from "../../src/repair/FileRepairStore.ts"
import { FileRunStore } from "../../src/run/FileRunStore.ts"
import { readTokens } from "../../src/team/tokenFile.ts"

export const testId = "steps:.vera/tests/pay.yaml › Member pays"
export const baselineIn = (root) => new FileBaseline(root, ["", "local", "membré"])
export const vaultOf = () => FileVault({ project: "/shop", environment: "local" })

/** A file that is not text stands in a fixture as `{ base64 }`. */
export const unpack = (root, files) => {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), typeof content === "string" ? content : Buffer.from(content.base64, "base64"))
  }
}

const stepTest = (root, file) =>
  Effect.suspend(() => new StepLibrary(root).load({ file }, () => [])).pipe(Effect.map(({ test }) => test))

/** All that a checkout and its user's folder hold, through the product's own readers. `VERA_HOME` is `<root>/home`. */
export const readCheckout = (root) =>
  Effect.all({
    settings: readSettings(root, root),
    yamlTest: stepTest(root, ".vera/tests/pay.yaml"),
    jsonTest: stepTest(root, ".vera/tests/coupon.json"),
    tokens: readTokens,
    role: vaultOf().role("membré"),
    maps: Effect.flatMap(FootprintStore, ({ load }) => load),
    runs: Effect.flatMap(RunStore, ({ recent }) => recent(10)),
    proposals: fileRepairStore(root).proposals,
    touches: fileRepairStore(root).touches(testId),
    radar: Effect.sync(() => {
      const store = baselineIn(root)
      const index = store.read()
      return { ...index, pages: [...index.baseline, ...index.open.map((it) => it.after)].map((it) => store.page(it)) }
    })
  }).pipe(Effect.provide([FileFootprintStore(root), FileRunStore(root)]))
