import { execFile, spawn } from "node:child_process"
import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { chownSync, mkdtempSync, rmSync } from "node:fs"
import { createServer } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { promisify } from "node:util"
import pg from "pg"
import { vi } from "vitest"
import { findPostgres } from "../../../scripts/findPostgres.mjs"

const binaries = findPostgres()

/** CI never skips Postgres: there, a missing one fails the tests that need it. */
export const hasPostgres = binaries !== undefined || Boolean(process.env.CI)

export const freePort = async () => {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address()
  await once(probe.close(), "close")
  return port
}

/** A real Postgres of the test's own. `kill` is a crash, after which `start` recovers on the same port. */
export const startPostgres = async () => {
  if (!binaries) throw new Error("No Postgres is installed. Run scripts/setup.mjs.")
  const folder = mkdtempSync(join(tmpdir(), "vera-postgres-"))
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {}
  if (user.uid) chownSync(folder, user.uid, user.gid)
  const options = { ...user, cwd: folder }
  const data = join(folder, "data")
  const layout = ["-D", data, "-U", "vera", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
  await promisify(execFile)(join(binaries, "initdb"), layout, options)
  const port = await freePort()
  const urlOf = (database) => `postgres://vera@127.0.0.1:${port}/${database}`
  const query = async (text, url = urlOf("postgres")) => {
    const client = new pg.Client(url).on("error", () => {})
    await client.connect()
    return client.query(text).finally(() => client.end())
  }

  let child: ReturnType<typeof spawn>
  const start = async () => {
    const settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off", "max_connections=200"]
    const args = ["-D", data, "-p", `${port}`, ...settings.flatMap((it) => ["-c", it])]
    child = spawn(join(binaries, "postgres"), args, { ...options, stdio: "ignore" })
    await vi.waitFor(() => query("select 1"), { timeout: 60_000, interval: 25 })
  }
  const kill = async () => {
    if (child.exitCode === null && child.kill("SIGQUIT")) await once(child, "exit")
  }
  await start()
  return {
    start,
    kill,
    query,
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `test_${randomUUID().replaceAll("-", "")}`
      await query(`create database ${name}`)
      return urlOf(name)
    },
    async close() {
      await kill()
      rmSync(folder, { recursive: true, force: true })
    }
  }
}
