import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs"
import { homedir } from "node:os"
import { dirname, join } from "node:path"
import { isDeepStrictEqual } from "node:util"
import { editJson } from "@vera/catalog"
import { valueAt } from "@vera/core/steps"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import { variable } from "../team/findConnection.ts"
import type { PlannedFile } from "./planInstructions.ts"

export interface McpRegistration {
  /** `local` is for this user alone, in Claude Code's own settings. `project` is a `.mcp.json` to commit. */
  readonly scope: "local" | "project"
  /** The script of the `vera-agent` that runs now, for a repository that has none installed. */
  readonly script?: string | undefined
}

const isInstalled = (folder: string): boolean =>
  existsSync(join(folder, "node_modules", "vera-agent")) || (folder !== dirname(folder) && isInstalled(dirname(folder)))

const isOwn = (entry: unknown) => {
  const args = valueAt(entry, ["args"])
  return Array.isArray(args) && args.includes("mcp") && args.some((it) => /vera-agent(\.js)?$/.test(`${it}`))
}

/**
 * Registers `vera-agent mcp` with Claude Code. The entry holds no token, since the command finds that where the others
 * do. `folder` is the absolute path of the folder that holds `.vera`.
 */
export const planMcp = (root: string, folder: string, { scope, script }: McpRegistration) => {
  const isLocal = scope === "local"
  const given = isLocal ? join(variable("CLAUDE_CONFIG_DIR") ?? homedir(), ".claude.json") : join(folder, ".mcp.json")
  const leave = (why: string) => ({ files: [], warnings: [`The MCP server is not registered, since ${given} ${why}.`] })
  if (!isLocal && lstatSync(given, { throwIfNoEntry: false })?.isFile() === false) return leave("is no plain file")
  const path = existsSync(given) ? realpathSync.native(given) : given
  const before = existsSync(path) ? readFileSync(path, "utf8") : ""
  const text = before.trim() === "" ? "{}\n" : before
  const settings: unknown = Option.getOrUndefined(Option.liftThrowable(JSON.parse)(text.replace(/^\uFEFF/, "")))
  const keys = [...(isLocal ? ["projects", root.replaceAll("\\", "/")] : []), "mcpServers", "vera"]
  const holders = keys.map((_, at) => valueAt(settings, keys.slice(0, at)))
  if (settings === undefined || !holders.every((it) => it === undefined || Predicate.isRecord(it)))
    return leave("is not JSON of the form that Claude Code reads")
  const there = valueAt(settings, keys)
  if (there !== undefined && !isOwn(there)) return leave('has another server named "vera"')

  const isHere = isInstalled(folder)
  // With --no, npx never downloads a package.
  const [command, ...args] = isLocal && !isHere && script ? ["node", script] : ["npx", "--no", "--", "vera-agent"]
  const elsewhere = isLocal && folder !== root ? ["--dir", folder] : []
  const entry = { ...Object(there), type: "stdio", command, args: [...args, "mcp", ...elsewhere] }
  const content = Buffer.from(isDeepStrictEqual(there, entry) ? before : editJson(text, keys, entry, "first"))
  const files: Array<PlannedFile> = [{ path, content, ...(isLocal && before === "" && { mode: 0o600 }) }]
  const lacking = "The MCP server starts only where vera-agent is installed. Add it to this project's devDependencies."
  return { files, warnings: command === "npx" && !isHere ? [lacking] : [] }
}
