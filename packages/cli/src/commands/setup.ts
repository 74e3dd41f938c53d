import { realpathSync } from "node:fs"
import { count } from "@vera/core/plain"
import type { InitOptions, InitReport, LoginOptions } from "@vera/sdk"
import { renderImport } from "../render/renderImport.ts"
import { plain, print, printJson, warn } from "../render/terminal.ts"
import { readStdin } from "./readStdin.ts"
import { type Flags, runCommand } from "./runCommand.ts"

const tokenOf = ({ token }: LoginOptions) => (token === "-" ? readStdin() : token)

const renderInit = ({ server, url, files, detected, imports }: InitReport) => [
  ...(server
    ? [
        plain(`Connected to the project "${server.project}" of "${server.workspace}" at ${server.url}.`),
        `The token is in ${server.tokenFile}.`
      ]
    : [url ? `The settings still name the server ${plain(url)}.` : "Set up with no server."]),
  ...files.map(({ path, change }) => `  ${change.padEnd(9)}  ${plain(path)}`),
  ...imports.flatMap((report) => ["", ...renderImport(report)]),
  ...detected.flatMap(({ format, title, paths }) =>
    format === "playwright"
      ? []
      : `Found ${count(paths.length, `${title} file`)}. "vera-agent init --import ${format}" makes step tests of them.`
  ),
  "",
  'Commit .vera, then record the suite with "vera-agent test".',
  ...(server
    ? [`To watch saves or execute queued runs here: vera-agent login --url ${server.url} --token vera_agent_…`]
    : [])
]

export const init = async (
  flags: Flags & Omit<InitOptions, "mcp"> & { mcp: boolean; mcpScope: "local" | "project" }
) => {
  const { url, project, agentsMd } = flags
  const mcp = flags.mcp ? { scope: flags.mcpScope, script: realpathSync(`${process.argv[1]}`) } : undefined
  const token = await tokenOf(flags)
  await runCommand(
    flags,
    (vera) => vera.init({ url, token, project, agentsMd, mcp, import: flags.import }),
    (report) => {
      for (const warning of report.warnings) warn(warning)
      if (flags.json) printJson(report)
      else print(renderInit(report))
      process.exitCode = Math.max(0, ...report.imports.map((it) => it.exitCode))
    }
  )
}

export const login = async (flags: Flags & LoginOptions) => {
  const token = await tokenOf(flags)
  await runCommand(
    flags,
    (vera) => vera.login({ url: flags.url, token }),
    (report) => {
      const { name, workspace, url, tokenFile } = report
      if (flags.json) printJson(report)
      else
        print([plain(`Enrolled as the agent "${name}" of "${workspace}" at ${url}.`), `The token is in ${tokenFile}.`])
    }
  )
}
