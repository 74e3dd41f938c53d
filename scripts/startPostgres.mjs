import { execFile, spawn } from "node:child_process"
import { randomUUID } from "node:crypto"
import { once } from "node:events"
import { chownSync, mkdtempSync, rmSync } from "node:fs"
import { createServer } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { promisify } from "node:util"
import pg from "pg"
import { findPostgres } from "./findPostgres.mjs"

const binaries = findPostgres()

export const freePort = async () => {
  const probe = createServer().listen(0, "127.0.0.1")
  await once(probe, "listening")
  const { port } = probe.address()
  await once(probe.close(), "close")
  return port
}

const query = async (url, text) => {
  const client = new pg.Client(url).on("error", () => {})
  await client.connect()
  return client.query(text).finally(() => client.end())
}

/** The URL of a new, empty database in the Postgres at `url`. */
export const createDatabase = async (url) => {
  const name = `test_${randomUUID().replaceAll("-", "")}`
  await query(url, `create database ${name}`)
  return new URL(name, url).href
}

/** A real Postgres of a test's or a benchmark's own. `kill` is a crash, after which `start` recovers on the same port. */
export const startPostgres = async ({ fsync = "off" } = {}) => {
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
  const url = `postgres://vera@127.0.0.1:${port}/postgres`

  let child
  const start = async () => {
    const settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", `fsync=${fsync}`, "max_connections=200"]
    const args = ["-D", data, "-p", `${port}`, ...settings.flatMap((it) => ["-c", it])]
    child = spawn(join(binaries, "postgres"), args, { ...options, stdio: "ignore" })
    while (!(await query(url, "select 1").catch(() => false))) {
      if (child.exitCode !== null) throw new Error(`Postgres exited with ${child.exitCode}.`)
      await sleep(25)
    }
  }
  const kill = async () => {
    if (child.exitCode === null && child.kill("SIGQUIT")) await once(child, "exit")
  }
  await start()
  process.on("exit", () => child.kill("SIGQUIT"))
  return {
    start,
    kill,
    url,
    query: (text, at = url) => query(at, text),
    createDatabase: () => createDatabase(url),
    async close() {
      await kill()
      rmSync(folder, { recursive: true, force: true })
    }
  }
}
