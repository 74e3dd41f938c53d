import { statSync } from "node:fs"
import { VeraError } from "@vera/core"
import { serveCheckoutEffect } from "@vera/mcp"
import { runCommand } from "./runCommand.ts"

export const mcp = async ({ dir }: { readonly dir?: string }) => {
  // The plugin's variable names the same server as the command line's.
  if (!process.env.VERA_API_URL?.trim() && process.env.VERA_MCP_URL) process.env.VERA_API_URL = process.env.VERA_MCP_URL
  const isFolder = statSync(dir ?? ".", { throwIfNoEntry: false })?.isDirectory()
  const nothing = () => {}
  await runCommand(
    {},
    () =>
      isFolder
        ? serveCheckoutEffect({ cwd: dir })
        : new VeraError({ code: "usage", message: `There is no folder ${dir}.` }),
    nothing,
    nothing
  )
}
