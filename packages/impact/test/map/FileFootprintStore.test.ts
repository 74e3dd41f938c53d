import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { FootprintStore, runToPromise } from "@vera/core"
import { Effect, FastCheck as fc } from "effect"
import { expect, it } from "vitest"
import { decodeMap, Evidence, FileFootprintStore, mergeMaps, packMap } from "../../src/index.ts"
import { positionsIn } from "../../src/map/Rows.ts"
import { repository } from "../repository.ts"

const footprint = (test, recordedAtMs, uses = {}) => ({
  ...{ test, suite: "playwright.config.ts", project: "", revision: "", status: "passed", durationMs: 1, recordedAtMs },
  tree: { commit: "a".repeat(40), dirty: {} },
  channels: { browser: new Map(Object.entries(uses)) }
})

const storeIn = (root) => {
  const store = Effect.runSync(Effect.provide(FootprintStore, FileFootprintStore(root)))
  return {
    folder: join(root, ".vera/cache/maps"),
    merge: (layer, footprints, keep) => runToPromise(store.merge(layer, packMap(footprints), keep)),
    load: () => runToPromise(store.load)
  }
}

const usersOf = (map, subject, member) => {
  const evidence = new Evidence([{ name: null, map }])
  return positionsIn(evidence.used("browser", subject, member)).map((position) => evidence.rows[position].test)
}

it("merged maps answer as the newest footprint of each test would", () => {
  const names = ["a", "b c", 'd"\\\n', "__proto__"]
  const uses = fc.array(fc.tuple(fc.constantFrom(...names), fc.subarray(names))).map((pairs) => new Map(pairs))
  const shards = fc.array(fc.uniqueArray(fc.tuple(fc.nat(40), uses), { selector: ([test]) => test, size: "medium" }), {
    maxLength: 3
  })
  fc.assert(
    fc.property(shards, (all) => {
      const maps = all.map((shard, time) =>
        packMap(shard.map(([test, browser]) => ({ ...footprint(`${test}`, time), channels: { browser } })))
      )
      const merged = JSON.parse(JSON.stringify(mergeMaps(maps.toReversed())))
      const newest = [...new Map(all.flat())]
      for (const subject of names)
        for (const member of names)
          expect(usersOf(merged, subject, member).sort()).toEqual(
            newest.flatMap(([test, it]) => (it.get(subject)?.includes(member) ? `${test}` : [])).sort()
          )
    }),
    { seed: 7, numRuns: 50 }
  )
})

it("loses nothing when runs write at once, and stays out of git", async () => {
  const repo = repository()
  const store = storeIn(repo.root)
  await Promise.all(["a", "b", "c", "d"].map((test) => store.merge(null, [footprint(test, 1, { "x.ts": ["f"] })])))
  expect(usersOf((await store.load()).layers[0].map, "x.ts", "f")).toEqual(["a", "b", "c", "d"])
  await store.merge(null, [], new Set(["b"]))
  expect(usersOf((await store.load()).layers[0].map, "x.ts", "f")).toEqual(["b"])
  expect(repo.git("status", "--porcelain")).toBe("")
})

it("branch layers expire, and the default one does not", async () => {
  const store = storeIn(repository().root)
  for (const layer of [null, "feature/Ü"]) await store.merge(layer, [footprint("a", 1)])
  expect((await store.load()).layers.map((it) => it.name)).toEqual(["feature/Ü", null])
  for (const file of readdirSync(store.folder))
    utimesSync(join(store.folder, file), new Date(2020, 0), new Date(2020, 0))
  expect((await store.load()).layers.map((it) => it.name)).toEqual([null])
  for (let index = 0; index < 10; index++) await store.merge(`b${index}`, [footprint("a", 1)])
  expect(readdirSync(store.folder)).toHaveLength(9)
})

it("a damaged map counts as empty until the next run replaces it; a newer one is refused and kept", async () => {
  const store = storeIn(repository().root)
  await store.merge(null, [footprint("a", 1)])
  const file = join(store.folder, "default.json.gz")
  writeFileSync(file, readFileSync(file).subarray(0, 40))
  expect(await store.load()).toEqual({ layers: [], warnings: [expect.stringMatching(/damaged.*vera-agent test/)] })
  await store.merge(null, [footprint("b", 1)])
  expect(await store.load()).toMatchObject({ layers: [{ map: { rows: [{ test: "b" }] } }], warnings: [] })

  const newer = gzipSync('{"version":99}')
  writeFileSync(file, newer)
  await expect(store.load()).rejects.toMatchObject({ code: "map_too_new" })
  await expect(store.merge(null, [])).rejects.toMatchObject({ code: "map_too_new" })
  expect(readFileSync(file)).toEqual(newer)
})

it("opens a map of format 1 whole", async () => {
  const text = readFileSync(join(import.meta.dirname, "format-1.json"))
  const map = await runToPromise(decodeMap("format-1", gzipSync(text)))
  expect(map).toEqual(JSON.parse(text))
  expect(usersOf(map, "src/cart.ts", "total")).toEqual(["playwright:e2e/cart.spec.ts › pays"])
  expect(usersOf(map, "src/cart.ts", "")).toHaveLength(2)
})
