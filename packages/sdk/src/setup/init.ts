import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { isOwnPath, repositoryPath } from "@vera/catalog"
import { usageError, VeraError } from "@vera/core"
import { type Config, readSettings } from "@vera/impact"
import {
  type DetectedSuite,
  detectSuitesEffect,
  findRoot,
  formatNamed,
  formatNames,
  type ImportReport,
  importSuiteEffect
} from "@vera/importers"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import writeAtomically from "write-file-atomic"
import { allPages } from "../api/client.ts"
import { ask } from "../team/ask.ts"
import { type Given, variable } from "../team/findConnection.ts"
import { serverUrl } from "../team/serverUrl.ts"
import { chooseProject } from "../team/Team.ts"
import { saveTokens, tokenFile } from "../team/tokenFile.ts"
import type { VeraOptions } from "../Vera.ts"
import { agreeOnBranch } from "./agreeOnBranch.ts"
import { editConfig } from "./editConfig.ts"
import { shakeHands } from "./login.ts"
import { type PlannedFile, planInstructions } from "./planInstructions.ts"
import { type McpRegistration, planMcp } from "./planMcp.ts"

export interface InitOptions extends Given {
  /** An id or a name. By default the one in use, or the workspace's only one. An empty workspace gets a new one. */
  readonly project?: string | undefined
  /** False leaves `AGENTS.md` and `CLAUDE.md` alone. */
  readonly agentsMd?: boolean | undefined
  /** Registers `vera-agent mcp` with Claude Code. By default, nothing is registered. */
  readonly mcp?: McpRegistration | undefined
  /** The formats to import, or `all`. By default suites are only looked for, and with false not even that. */
  readonly import?: ReadonlyArray<string> | false | undefined
}

export interface InitReport {
  /** Null when this call connected no server. */
  readonly server: {
    readonly url: string
    readonly workspace: string
    readonly project: string
    readonly projectId: string
    readonly tokenFile: string
  } | null
  /** The server that the settings name now. */
  readonly url: string | null
  /** Paths in the repository are relative to `cwd`. */
  readonly files: ReadonlyArray<{ readonly path: string; readonly change: "created" | "updated" | "unchanged" }>
  /** Suites that were found and not imported. */
  readonly detected: ReadonlyArray<DetectedSuite>
  readonly imports: ReadonlyArray<ImportReport>
  readonly warnings: ReadonlyArray<string>
}

const connect = (config: Config, given: InitOptions, folder: string, command: string | undefined) =>
  Effect.gen(function* () {
    const { url, token, client, caller } = yield* shakeHands("token", config, given, command)
    const all = yield* ask(allPages(client.projects.list))
    const isSameServer = config.url === undefined || Either.getOrUndefined(serverUrl(config.url, "")) === url
    const wanted = given.project ?? variable("VERA_PROJECT_ID") ?? (isSameServer ? config.projectId : undefined)
    const name = basename(folder)
    const project = yield* wanted === undefined && all.length === 0
      ? ask(client.projects.create({ name }))
      : chooseProject(all, wanted ?? all.find((it) => it.name === name)?.id)
    yield* saveTokens(url, { token })
    const server = {
      url,
      workspace: caller.workspaceName,
      project: project.name,
      projectId: project.id,
      tokenFile: tokenFile()
    }
    return { server, warnings: yield* agreeOnBranch(client, project, folder) }
  })

const chooseSuites = (found: ReadonlyArray<DetectedSuite>, names: ReadonlyArray<string>) =>
  Effect.forEach(names, (name) => {
    if (name.toLowerCase() === "all") return Effect.succeed(found)
    const format = formatNamed(name)
    if (!format) return usageError(`There is no format "${name}". Choose from: all, ${formatNames.join(", ")}.`)
    const fitting = found.filter((it) => it.format === format || (format === "selenium" && it.format === "side"))
    return fitting.length > 0
      ? Effect.succeed(fitting)
      : usageError(`Vera found no ${format} suite here. Name its files with "vera-agent import ${format} <path>".`)
  }).pipe(Effect.map((lists) => [...new Set(lists.flat())]))

const onDisk = <A>(action: () => A) =>
  Effect.try({
    try: action,
    catch: (cause) => new VeraError({ code: "store_unavailable", message: `Cannot set Vera up here: ${cause}`, cause })
  })

const write = ({ path, content, mode }: PlannedFile) => {
  const before = existsSync(path) ? readFileSync(path) : undefined
  if (before?.equals(content)) return "unchanged"
  mkdirSync(dirname(path), { recursive: true })
  writeAtomically.sync(path, content, mode ? { mode } : {})
  return before ? "updated" : "created"
}

/** Sets a repository up, for a server or for none. It writes nothing until the settings, token and formats prove good. */
export const init = (options: VeraOptions, given: InitOptions): Effect.Effect<InitReport, VeraError> =>
  Effect.gen(function* () {
    const cwd = realpathSync.native(options.cwd ?? ".")
    const root = yield* findRoot(cwd)
    const { folder, config } = yield* readSettings(root, cwd)
    const found = given.import === false ? [] : yield* detectSuitesEffect({ cwd })
    const chosen = yield* chooseSuites(found, given.import || [])
    const isConnecting = [given.url, given.token, given.project].some((it) => it !== undefined)
    const connected = isConnecting ? yield* connect(config, given, join(root, folder), options.command) : undefined
    const server = connected?.server ?? null
    const url = server?.url ?? config.url ?? null

    const { files, warnings } = yield* onDisk(() => {
      const path = join(root, folder, ".vera", "config.json")
      const before = existsSync(path) ? readFileSync(path, "utf8") : undefined
      const content = Buffer.from(editConfig(before, server ? { url: server.url, projectId: server.projectId } : {}))
      const notes = given.agentsMd === false ? undefined : planInstructions(root, folder, url !== null)
      const mcp = given.mcp && planMcp(root, join(root, folder), given.mcp)
      const planned = [{ path, content }, ...(notes?.files ?? []), ...(mcp?.files ?? [])]
      const files: InitReport["files"] = planned.map((it) => ({
        path: isOwnPath(repositoryPath(root, it.path)) ? repositoryPath(cwd, it.path) : it.path,
        change: write(it)
      }))
      return { files, warnings: [...(connected?.warnings ?? []), ...(notes?.warnings ?? []), ...(mcp?.warnings ?? [])] }
    })
    const imports = yield* Effect.forEach(chosen, ({ format, paths }) => importSuiteEffect({ format, paths, cwd }))
    return { server, url, files, detected: found.filter((it) => !chosen.includes(it)), imports, warnings }
  })
