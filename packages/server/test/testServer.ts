import { randomUUID } from "node:crypto"
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { createApiClient } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { afterAll, beforeAll } from "vitest"
import { newCredential } from "../src/access/credential.ts"
import { openPglite } from "../src/database/openPglite.ts"
import { newId } from "../src/database/table.ts"
import { type ServerOptions, Sql, startServer } from "../src/index.ts"
import { hasPostgres, startPostgres } from "./postgres.ts"

export const databases = hasPostgres ? ["embedded", "postgres"] : ["embedded"]

export const vaultKey = "a vault key for tests, and for nothing else"

const modules = fileURLToPath(new URL("../../../node_modules", import.meta.url))

/** Making an embedded database takes seconds, and copying an empty one does not. */
export const newDataDir = async () => {
  const { version } = JSON.parse(readFileSync(join(modules, "@electric-sql/pglite/package.json"), "utf8"))
  const template = join(modules, ".cache", `vera-empty-database-${version}`)
  if (!existsSync(template)) {
    const draft = `${template}-${randomUUID()}`
    mkdirSync(join(modules, ".cache"), { recursive: true })
    await (await openPglite(draft)).close()
    if (existsSync(template)) rmSync(draft, { recursive: true })
    else renameSync(draft, template)
  }
  const dataDir = mkdtempSync(join(tmpdir(), "vera-server-"))
  cpSync(template, join(dataDir, "database"), { recursive: true })
  return dataDir
}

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
  const postgres = database === "postgres" && !options.databaseUrl ? await startPostgres() : undefined
  const isEmbedded = database === "embedded" && !options.dataDir
  const dataDir = isEmbedded ? await newDataDir() : mkdtempSync(join(tmpdir(), "vera-server-"))
  const settings = { port: 0, dataDir, vaultKey, databaseUrl: await postgres?.createDatabase(), ...options }
  const logs: Array<string> = []
  const onLog = (line) => {
    logs.push(line)
    if (line.includes('"level":"error"')) console.error(line)
  }
  const server = await startServer({ onLog, ...settings })
  const clientOf = (token) => createApiClient({ url: server.url, token })
  const query = (text, ...params) => server.run(Effect.flatMap(Sql, (sql) => sql.unsafe(text, params)))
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
    postgres,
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
      await postgres?.close()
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
