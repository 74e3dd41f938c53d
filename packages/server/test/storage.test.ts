import fs, { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { syncBuiltinESMExports } from "node:module"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { runToPromise } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest"
import { tableLayouts } from "../src/backup/backupFile.ts"
import { restoreBackup } from "../src/backup/restoreBackup.ts"
import { writeBackup } from "../src/backup/writeBackup.ts"
import { notify } from "../src/database/Database.ts"
import { databaseOf } from "../src/database/databaseOf.ts"
import { Database, Sql } from "../src/index.ts"
import { decodeSettings, Settings } from "../src/settings/Settings.ts"
import { loadCipher } from "../src/vault/loadCipher.ts"
import { openVault } from "../src/vault/openVault.ts"
import { rotateKey } from "../src/vault/rotateKey.ts"
import { hasPostgres, startPostgres } from "./postgres.ts"
import { browserAt, databases, newDatabaseUrl, newDataDir, outcomeOf, startTestServer, vaultKey } from "./testServer.ts"

const folder = mkdtempSync(join(tmpdir(), "vera-storage-"))
afterAll(() => rmSync(folder, { recursive: true }))

const emptyDatabase = async (kind) => {
  if (kind === "postgres") return { databaseUrl: await newDatabaseUrl(), dataDir: folder }
  const dataDir = await newDataDir()
  onTestFinished(() => rmSync(dataDir, { recursive: true }))
  return { dataDir }
}
const start = async (options) => {
  const server = await startTestServer(options.databaseUrl ? "postgres" : "embedded", options)
  onTestFinished(() => server.close())
  return server
}
const contents = Effect.flatMap(tableLayouts, (tables) =>
  Effect.forEach(tables, ({ name }) =>
    Effect.flatMap(
      Sql,
      (sql) => sql.unsafe(`set timezone = 'UTC'; select '${name}', it::text from ${name} it order by 2`).raw
    )
  )
).pipe(Effect.map((results) => results.map((it) => it.at(-1).rows)))

describe.each(databases)("on %s", (kind) => {
  it("restores its backup into the other database, with the vault key and not without", async () => {
    const source = await start(await emptyDatabase(kind))
    const workspace = await source.workspace()
    const { api, projectId } = workspace
    const use = { runTarget: "agent", settings: {} }
    const { id: environmentId } = await api.environments.create({ projectId, name: "staging", ...use })
    await api.secrets.put({ environmentId, name: "KEY", value: "hunter2" })
    const steps = [{ action: "goto", url: '/\u0000\ud800\u2028\\"' }]
    await api.tests.create({ projectId, definition: { name: "Odd \u2028 😀", steps } })
    await source.query(
      "insert into maps values (gen_random_uuid(), $1, now(), $2, null, 1, 0, 0, null, $3, now())",
      ...[workspace.workspaceId, projectId, Uint8Array.of(0, 255)]
    )
    await (await source.platformAdmin()).api.admin.engagement()
    const file = join(folder, `${kind}.gz`)
    await source.run(writeBackup(file))
    await source.run(writeBackup(file))
    const key = join(folder, "vault.key")
    writeFileSync(key, vaultKey)
    expect((await source.run(Effect.flip(writeBackup(key)))).message).toContain("is no backup")
    const cut = join(folder, "cut.gz")
    writeFileSync(cut, readFileSync(file).subarray(0, -4))

    const target = await emptyDatabase(databases.find((it) => it !== kind) ?? kind)
    const settings = await runToPromise(decodeSettings({ ...target, vaultKey }))
    const refusal = (file, changes) =>
      Effect.flip(Effect.provideService(restoreBackup(file), Settings, { ...settings, ...changes })).pipe(
        Effect.map((it) => it.message)
      )
    const restored = await Effect.gen(function* () {
      expect(yield* refusal(file, { vaultKey: vaultKey.toUpperCase() })).toContain("another vault key")
      expect(yield* refusal(cut)).toContain("is damaged")
      yield* Effect.provideService(restoreBackup(file), Settings, settings)
      expect(yield* refusal(file)).toContain("not empty")
      return yield* contents
    }).pipe(Effect.provide(databaseOf(settings)), runToPromise)
    expect(restored).toEqual(await source.run(contents))

    const copy = await start(target)
    expect(await outcomeOf(copy.clientOf(workspace.token).projects.get({ projectId }))).toBe("allowed")
    const secrets = Effect.flatMap(openVault(workspace, environmentId, use), (vault) => vault.secrets(["KEY"]))
    expect(await copy.run(secrets)).toEqual({ KEY: "hunter2" })
  })

  it("delivers a notification on commit and not on rollback, and refuses another key or a newer schema", async () => {
    const options = await emptyDatabase(kind)
    const server = await start(options)
    const heard = Effect.gen(function* () {
      const [sql, queue] = [yield* Sql, yield* (yield* Database).listen("topic")]
      yield* Effect.ignore(sql.withTransaction(Effect.zipRight(notify("topic", "undone"), Effect.fail("no"))))
      yield* sql.withTransaction(notify("topic", "done"))
      return yield* Effect.repeat(Queue.take(queue), { until: (it) => it !== "" })
    })
    expect(await server.run(Effect.scoped(heard))).toBe("done")

    const withOtherKey = Effect.updateService(loadCipher, Settings, (it) => ({ ...it, vaultKey: "x".repeat(32) }))
    await expect(server.run(withOtherKey)).rejects.toThrow("another vault key")
    await server.query("insert into migrations values ('from the future')")
    await server.close()
    await expect(start(options)).rejects.toMatchObject({
      code: "store_too_new",
      message: expect.stringContaining("Upgrade")
    })
  })
})

it("flushes the embedded database to the disk before it acknowledges a write", async () => {
  const { api } = await (await start(await emptyDatabase("embedded"))).workspace()
  await api.projects.list()
  const fsyncSync = vi.spyOn(fs, "fsyncSync")
  syncBuiltinESMExports()
  onTestFinished(() => {
    fsyncSync.mockRestore()
    syncBuiltinESMExports()
  })
  await api.projects.create({ name: "Durable" })
  expect(fsyncSync).toHaveBeenCalled()
})

it("stops with the cause when the disk has no room for its log, and has kept what it acknowledged", async () => {
  const options = await emptyDatabase("embedded")
  const server = await start(options)
  const { api, token } = await server.workspace()
  await api.projects.create({ name: "Before" })
  const full = () => {
    throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" })
  }
  const writeSync = vi.spyOn(fs, "writeSync").mockImplementation(full)
  syncBuiltinESMExports()
  const outcome = await outcomeOf(api.projects.create({ name: "During" })).finally(() => {
    writeSync.mockRestore()
    syncBuiltinESMExports()
  })
  expect(outcome).toBe("unavailable")
  await expect(server.run(Effect.flatMap(Database, (it) => it.crashed))).rejects.toThrow(
    /No space left.*start the server again/
  )
  await server.close()
  const { items } = await (await start(options)).clientOf(token).projects.list()
  expect(items.map(({ name }) => name)).toContain("Before")
})

it.runIf(hasPostgres)(
  "shares one Postgres among servers that start together, their sign-in limit and its crash too",
  async () => {
    const postgres = await startPostgres()
    onTestFinished(postgres.close)
    const options = { databaseUrl: await postgres.createDatabase(), dataDir: folder }
    const [one, two, worker] = await Promise.all(["api", "api", "worker"].map((mode) => start({ ...options, mode })))
    const { token, api } = await one.workspace()
    expect(await outcomeOf(worker.clientOf(token).projects.list())).toBe("route_not_found")

    await expect(one.run(rotateKey("n".repeat(32)))).rejects.toThrow("Stop them all first")

    const guess = ({ url }, email) => outcomeOf(browserAt(url).api.account.signIn({ email, password: "a guess" }))
    const guesses = await Promise.all(Array.from({ length: 14 }, (_, at) => guess(at % 2 ? one : two, "a@example.com")))
    expect(guesses.sort()).toEqual([...Array(4).fill("rate_limited"), ...Array(10).fill("sign_in_failed")])
    expect(await guess(one, "b@example.com")).toBe("sign_in_failed")

    const statuses = () =>
      Promise.all(["healthz", "readyz"].map(async (path) => (await fetch(`${worker.url}/${path}`)).status))
    await postgres.kill()
    expect([await outcomeOf(api.projects.create({ name: "x" })), await statuses()]).toEqual(["unavailable", [200, 503]])
    await postgres.start()
    expect([await outcomeOf(api.projects.create({ name: "x" })), await statuses()]).toEqual(["allowed", [200, 200]])
  }
)
