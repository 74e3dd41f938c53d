import { once } from "node:events"
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { request } from "node:http"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createApiClient } from "@vera/sdk/api"
import pg from "pg"
import { expect, it, onTestFinished, vi } from "vitest"
import { makeCipher } from "../src/vault/Cipher.ts"
import { keyFileIn } from "../src/vault/keyFiles.ts"
import { hasPostgres } from "./postgres.ts"
import { spawnServer } from "./serverProcess.ts"
import { newDatabaseUrl, newDataDir } from "./testServer.ts"

it("starts on nothing, serves its commands, survives kill -9 with all it acknowledged, and stops gracefully", async () => {
  const folder = mkdtempSync(join(tmpdir(), "vera-command-"))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const at = ["--data-dir", join(folder, "dätä dir")]
  const first = spawnServer([...at, "--port", "0"])
  const url = await first.listening()
  expect(first.output.stdout).toContain(`${url}/setup#vera_link_`)

  const backup = join(folder, "backup.gz")
  const [second, rotated, bootstrapped, backedUp] = await Promise.all([
    spawnServer([...at, "--port", "0"]).ended,
    spawnServer(["rotate-key", ...at]).ended,
    spawnServer(["bootstrap", ...at, "--json"]).ended,
    spawnServer(["backup", backup, ...at]).ended
  ])
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("Another vera-server is using") })
  expect(rotated).toMatchObject({ code: 1, stderr: expect.stringContaining("Stop it first") })
  expect(backedUp.code).toBe(0)
  for (const file of [backup, join(at[1], "vault.key"), join(at[1], "control.json")])
    expect(statSync(file).mode & 0o077).toBe(0)
  const { port } = JSON.parse(readFileSync(join(at[1], "control.json"), "utf8"))
  expect((await fetch(`http://127.0.0.1:${port}`, { method: "POST", body: '{"task":"bootstrap"}' })).status).toBe(401)
  const made = JSON.parse(bootstrapped.stdout)
  expect(Object.keys(made)).toEqual(["workspaceId", "projectId", "token", "agentToken"])

  const acknowledged = []
  const writers = ["a", "b", "c"].map(async (writer) => {
    const { projects } = createApiClient({ url, token: made.token })
    for (let count = 0; ; count++) acknowledged.push((await projects.create({ name: writer + count })).id)
  })
  const written = Promise.allSettled(writers)
  await vi.waitUntil(() => acknowledged.length > 30, { timeout: 60_000, interval: 5 })
  const { stderr } = await first.stop("SIGKILL")
  await written
  expect(stderr).not.toMatch(/vera_\w*[0-9a-f]{20}/)
  for (const line of stderr.split("\n").slice(0, -1)) expect(JSON.parse(line)).toHaveProperty("level")

  const third = spawnServer([...at, "--port", "0"])
  const again = { url: await third.listening(), token: made.token }
  const { items } = await createApiClient(again).projects.list({ limit: 200 })
  expect(items.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged))

  const headers = { authorization: `Bearer ${made.token}`, expect: "100-continue" }
  const inFlight = request(`${again.url}/api/v1/projects`, { method: "POST", headers })
  await once(inFlight, "continue")
  const stopped = third.stop("SIGTERM")
  await vi.waitFor(() => expect(fetch(`${again.url}/healthz`)).rejects.toThrow(), { timeout: 5000 })
  const [response] = await once(inFlight.end('{"name":"last"}'), "response")
  expect(response.resume().statusCode).toBe(200)
  expect((await stopped).code).toBe(0)
})

it("names a setting that is wrong, without repeating its value", async () => {
  const { code, stderr } = await spawnServer([], { DATABASE_URL: "mysql://root:hunter2@db" }).ended
  expect([code, stderr]).toEqual([1, "DATABASE_URL must be a postgres:// URL.\n"])
})

it("rotates the vault key, and keeps every key that a backup may need", async () => {
  const dataDir = await newDataDir()
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }))
  const run = async (command) => {
    const { code, stdout, stderr } = await spawnServer([command, "--data-dir", dataDir, "--json"]).ended
    expect(code, stderr).toBe(0)
    return JSON.parse(stdout)
  }
  const keyIn = (file) => readFileSync(file, "utf8")
  await run("bootstrap")
  const first = keyIn(join(dataDir, "vault.key"))
  const { keyFile, oldKeyFile } = await run("rotate-key")
  const second = keyIn(keyFile)
  expect([keyIn(oldKeyFile), second === first]).toEqual([first, false])

  // As after the restore of an earlier backup: the database's key is a retired one, and vault.key holds another.
  const later = `${"l".repeat(32)}\n`
  writeFileSync(keyFileIn(dataDir, makeCipher(second.trim()).fingerprint), second)
  writeFileSync(keyFile, later)
  await run("rotate-key")
  const keys = readdirSync(dataDir).flatMap((name) => (name.endsWith(".key") ? keyIn(join(dataDir, name)) : []))
  expect(keys).toEqual(expect.arrayContaining([first, second, later]))
})

it.runIf(hasPostgres)("says so when it loses Postgres as it starts", async () => {
  const url = await newDatabaseUrl()
  const holder = new pg.Client(url)
  await holder.connect()
  onTestFinished(() => holder.end())
  await holder.query("select pg_advisory_lock(hashtext('vera migrations'))")
  const { ended } = spawnServer(["--port", "0"], { DATABASE_URL: url })
  const endWaiter = `select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and wait_event = 'advisory'`
  await vi.waitUntil(async () => (await holder.query(endWaiter)).rowCount, { timeout: 100_000 })
  expect(await ended).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^Lost the connection to Postgres: .*\n$/)
  })
})
