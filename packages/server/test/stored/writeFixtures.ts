// Run by scripts/storedFixtures.mjs, and by no test run.
import { isUtf8 } from "node:buffer"
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { runToPromise } from "@vera/core"
import * as Effect from "effect/Effect"
import { expect, inject, it, onTestFinished, vi } from "vitest"
import { fillCheckout } from "../../../sdk/test/stored/fillCheckout.ts"
import { readCheckout, unpack } from "../../../sdk/test/stored/readCheckout.ts"
import { tableLayouts } from "../../src/backup/backupFile.ts"
import { writeBackup } from "../../src/backup/writeBackup.ts"
import { databaseOf } from "../../src/database/databaseOf.ts"
import { Sql } from "../../src/index.ts"
import { Settings } from "../../src/settings/Settings.ts"
import { newDataDir, startTestServer } from "../testServer.ts"
import { addFleetingRows, fillDatabase } from "./fillDatabase.ts"
import { migrationDigests } from "./readBack.ts"

const packages = join(import.meta.dirname, "../../..")
const map = JSON.parse(readFileSync(join(packages, "impact/test/map/format-1.json"), "utf8"))
const stem = (name) => `${name}/test/stored/releases/${inject("release")}`
const save = (name, fixture) => unpack(packages, { [`${stem(name)}.json`]: `${JSON.stringify(fixture, null, 1)}\n` })

it("writes the files of a checkout", async () => {
  const root = mkdtempSync(join(tmpdir(), "vera-stored-"))
  onTestFinished(() => rmSync(root, { recursive: true }))
  vi.stubEnv("VERA_HOME", join(root, "home"))
  await runToPromise(fillCheckout(root, map))
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile())
  const files = paths.sort().map((path) => {
    const bytes = readFileSync(join(root, path))
    return [path.replaceAll("\\", "/"), isUtf8(bytes) ? `${bytes}` : { base64: bytes.toString("base64") }]
  })
  save("sdk", { files: Object.fromEntries(files), content: await runToPromise(readCheckout(root)) })
})

it("writes a database with a row in every table", async () => {
  const dataDir = await newDataDir()
  onTestFinished(() => rmSync(dataDir, { recursive: true }))
  const server = await startTestServer("embedded", { dataDir, workers: 0, leaseSeconds: 3600 })
  const settings = await server.run(Settings)
  const filled = await fillDatabase(server, map).finally(() => server.close())
  await Effect.gen(function* () {
    const sql = yield* Sql
    yield* addFleetingRows
    const isEmpty = (name) => Effect.map(sql.unsafe(`select 1 from ${name} limit 1`), (rows) => rows.length === 0)
    const tables = (yield* tableLayouts).map(({ name }) => name)
    expect(yield* Effect.filter(tables, isEmpty), "Give these a row in fillDatabase.ts").toEqual([])
    const [{ major }] = yield* sql`select current_setting('server_version_num')::int / 10000 as major`
    save("server", { migrations: migrationDigests, embeddedMajor: major, ...filled })
    yield* sql`set timezone = 'UTC'`
    yield* writeBackup(join(packages, `${stem("server")}.backup.gz`))
  }).pipe(Effect.provide(databaseOf(settings)), runToPromise)
})
