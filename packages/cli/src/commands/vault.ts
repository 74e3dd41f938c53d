import type { VaultReport } from "@vera/sdk"
import { fail } from "../render/fail.ts"
import { plain, print, printJson } from "../render/terminal.ts"
import { readStdin } from "./readStdin.ts"
import { type Flags, runCommand } from "./runCommand.ts"

const render =
  (flags: Flags, lines: (place: string, report: VaultReport) => Array<string>) => (report: VaultReport) => {
    const place = `the server's environment "${report.environment}"${report.baseUrl ? ` (${report.baseUrl})` : ""}`
    if (flags.json) printJson(report)
    else print(lines(place, report).map(plain))
  }

export const setSecret = async (name: string, flags: Flags & { readonly stdin?: boolean }) => {
  const refuse = (exitReason: string) => fail(flags.json, { code: "usage", exitCode: 1, exitReason })
  // What was typed may be NAME=value, so it is not repeated.
  if (!/^[A-Za-z_]\w{0,99}$/.test(name))
    return refuse(
      "Give the secret's name alone, such as PASSWORD. Its value comes from that variable, or from --stdin."
    )
  const value = flags.stdin ? await readStdin() : process.env[name]
  if (value === undefined) return refuse(`The variable ${name} is not set. Set it, or pipe the value in with --stdin.`)
  await runCommand(
    flags,
    (vera) => vera.secret.set(name, value),
    render(flags, (place) => [`Set ${name} in ${place}.`])
  )
}

export const removeSecret = (name: string, flags: Flags) =>
  runCommand(
    flags,
    (vera) => vera.secret.remove(name),
    render(flags, (place) => [`Removed ${name} from ${place}.`])
  )

export const listVault = (flags: Flags) =>
  runCommand(
    flags,
    (vera) => vera.secret.list(),
    render(flags, (place, { secrets, roles }) => [
      `In ${place}:`,
      `  secrets  ${secrets.join(", ") || "none"}`,
      `  roles    ${roles.join(", ") || "none"}`
    ])
  )

export const pushRole = (name: string, flags: Flags) =>
  runCommand(
    flags,
    (vera) => vera.role.push(name),
    render(flags, (place) => [`Put the role "${name}" in ${place}.`])
  )
