import { hash, randomUUID } from "node:crypto"
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { createApiClient } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { afterAll, beforeAll, inject } from "vitest"
import { newCredential } from "../src/access/credential.ts"
import { migrations } from "../src/database/migrations/index.ts"
import { newId } from "../src/database/table.ts"
import { type ServerOptions, Sql, startServer } from "../src/index.ts"
import { createDatabase, hasPostgres } from "./postgres.ts"

export const databases = hasPostgres ? ["embedded", "postgres"] : ["embedded"]

export const vaultKey = "a vault key for tests, and for nothing else"

const modules = fileURLToPath(new URL("../../../node_modules", import.meta.url))

const makeImage = async (dataDir) => {
  const server = await startServer({ port: 0, workers: 0, logLevel: "none", dataDir, vaultKey })
  // Without the key's fingerprint, a copy takes any key.
  await server.run(Effect.flatMap(Sql, (sql) => sql`delete from server_facts where name = 'vault_key'`))
  await server.close()
}

/** Making and migrating an embedded database takes seconds, and copying one does not. */
export const newDataDir = async () => {
  const versions = ["@electric-sql/pglite", "pg-boss"].map((it) =>
    readFileSync(join(modules, it, "package.json"), "utf8")
  )
  const image = join(modules, ".cache", `vera-database-${hash("sha1", JSON.stringify([versions, migrations]))}`)
  if (!existsSync(image)) {
    const draft = `${image}-${randomUUID()}`
    await makeImage(draft)
    if (existsSync(image)) rmSync(draft, { recursive: true })
    else renameSync(draft, image)
  }
  const dataDir = mkdtempSync(join(tmpdir(), "vera-server-"))
  cpSync(join(image, "database"), join(dataDir, "database"), { recursive: true })
  return dataDir
}

export const newDatabaseUrl = () => createDatabase(inject("postgresUrl"))

/** A client that keeps its cookie, as a browser does. */
export const browserAt = (url: string, workspaceId?: string, cookie = "") => {
  const jar = { cookie, lastSet: "" }
  const withCookie = async (target, request) => {
    const headers = new Headers(request?.headers)
    headers.set("cookie", jar.cookie)
    const response = await fetch(target, { ...request, headers })
    for (const set of response.headers.getSetCookie()) Object.assign(jar, { cookie: set.split(";")[0], lastSet: set })
    return response
  }
  return { jar, fetch: withCookie, api: createApiClient({ url, workspaceId, fetch: withCookie }) }
}

/** The code that a call is refused with, or "allowed". */
export const outcomeOf = (call: Promise<unknown>) =>
  call.then(
    () => "allowed",
    (error) => error.code ?? Promise.reject(error)
  )

/** A server in this process, on a new database of the given kind. Tests keep apart by taking a `workspace()` each. */
export const startTestServer = async (database = "embedded", options: ServerOptions = {}) => {
  const databaseUrl = database === "postgres" ? (options.databaseUrl ?? (await newDatabaseUrl())) : undefined
  const isEmbedded = database === "embedded" && !options.dataDir
  const dataDir = isEmbedded ? await newDataDir() : mkdtempSync(join(tmpdir(), "vera-server-"))
  const settings = { port: 0, dataDir, vaultKey, ...options, databaseUrl }
  const logs: Array<string> = []
  const onLog = (line) => {
    logs.push(line)
    if (line.includes('"level":"error"')) console.error(line)
  }
  const server = await startServer({ onLog, ...settings })
  const clientOf = (token) => createApiClient({ url: server.url, token })
  const query = (text, ...params) => server.run(Effect.flatMap(Sql, (sql) => sql.unsafe(text, params)))
  // Nothing here outlives its test, so no commit need wait for the disk.
  if (isEmbedded) await query("set synchronous_commit = off")
  /** A new user who is signed in, without the cost of a password. With a workspace, they are a member of it. */
  const person = async (workspaceId?: string, role = "member") => {
    const [userId, memberId, session] = [newId(), newId(), newCredential("vera_session_")]
    const email = `${userId}@example.com`
    await query("insert into users (id, email, name, password_hash) values ($1, $2, $3, '')", userId, email, role)
    await query("insert into sessions values ($1, $2, now() + interval '1 day')", session.hash, userId)
    const join = "insert into members (id, workspace_id, user_id, role) values ($1, $2, $3, $4)"
    if (workspaceId) await query(join, memberId, workspaceId, userId, role)
    return { userId, memberId, email, ...browserAt(server.url, workspaceId, `vera_session=${session.value}`) }
  }
  return {
    ...server,
    person,
    async platformAdmin() {
      const admin = await person()
      await query("update users set is_platform_admin = true where id = $1", admin.userId)
      return admin
    },
    settings,
    logs,
    clientOf,
    query,
    /** A new workspace with a project. `api` is a client with an admin's token, and `agent` one with an agent's. */
    async workspace() {
      const made = await server.bootstrap({ workspace: randomUUID() })
      return { ...made, api: clientOf(made.token), agent: clientOf(made.agentToken) }
    },
    async close() {
      await server.close()
      rmSync(dataDir, { recursive: true, force: true })
    }
  }
}
export type TestServer = Awaited<ReturnType<typeof startTestServer>>

/** One server for the tests of a `describe`. Its fields are there once they start. */
export const useServer = (database?: string, options?: ServerOptions) => {
  const server = {} as TestServer
  beforeAll(async () => void Object.assign(server, await startTestServer(database, options)))
  afterAll(() => server.close?.())
  return server
}
