import { spawn, spawnSync } from "node:child_process"
import { once } from "node:events"
import { utimesSync } from "node:fs"
import { join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { recorded } from "../../impact/test/recorded.ts"
import { verifyBuild } from "../src/run/verifyBuild.ts"

const shop = () =>
  recorded(
    {
      "server.mjs": `import { createServer } from "node:http"
import { price } from "./price.mjs"
const server = createServer((_, response) => response.end(price())).listen(0, "127.0.0.1", () => console.log(server.address().port))`,
      "price.mjs": 'export const price = () => "1"',
      "admin.mjs": "export const admin = () => 1"
    },
    { price: { gaps: ["server#unrecorded-server"] } }
  )

const buildAt = (repo, url, changed) => {
  const urls = new Set([url])
  const seen = { urls, unrecordedServers: urls, freshness: new Map(), hasUnmapped: false, builtAtMs: 0 }
  return repo.withWorkspace((workspace) => verifyBuild(workspace, seen, changed))
}

it.skipIf(spawnSync("lsof", ["-v"]).error)("a server that started before its code was saved is stale", async () => {
  const repo = await shop()
  const server = spawn(process.execPath, ["--no-warnings", "server.mjs"], { cwd: repo.root })
  onTestFinished(() => void server.kill())
  const url = `http://127.0.0.1:${Number(await once(server.stdout, "data"))}`
  const saveAt = (path, atMs) => {
    repo.write({ [path]: `${repo.read(path)} + 1` })
    utimesSync(join(repo.root, path), new Date(atMs), new Date(atMs))
  }

  saveAt("price.mjs", Date.now() - 600_000)
  saveAt("admin.mjs", Date.now() + 1000)
  expect(await buildAt(repo, url, ["price.mjs", "admin.mjs"])).toMatchObject({ build: "unverified" })
  saveAt("price.mjs", Date.now() + 1000)
  expect(await buildAt(repo, url, [])).toMatchObject({ build: "stale", detail: expect.stringContaining("price.mjs") })
})

it("another machine cannot have source that is not committed", async () => {
  const repo = await shop()
  // An address set aside for examples. Nothing is sent to it.
  const remote = "https://192.0.2.77"
  repo.write({ "package.json": {}, "price.mjs": 'export const price = () => "2"' })
  expect(await buildAt(repo, remote, ["package.json"])).toMatchObject({ build: "unverified" })
  expect(await buildAt(repo, remote, ["price.mjs"])).toMatchObject({ build: "stale" })
  repo.commit()
  expect(await buildAt(repo, remote, ["price.mjs"])).toMatchObject({ build: "unverified" })
})
