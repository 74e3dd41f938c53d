import { createInterface } from "node:readline"
import type { RoleReport } from "@vera/sdk"
import { paint, plain, print, printJson, progress, warn } from "../render/terminal.ts"
import { readSteps } from "./readSteps.ts"
import { type Flags, runCommand } from "./runCommand.ts"

interface CaptureFlags extends Flags {
  readonly steps?: string
  readonly storageState?: string
  readonly verify?: string
  readonly url?: string
  readonly baseUrl?: string
}

const where = ({ environment }: RoleReport) => (environment === null ? "" : ` in "${plain(environment)}"`)

export const capture = async (name: string, flags: CaptureFlags) => {
  const { storageState, url, baseUrl } = flags
  const steps = await readSteps(flags.steps)
  const verify = flags.verify === undefined ? undefined : { file: flags.verify }
  const ended = new AbortController()
  const untilEnter = () => {
    progress("Log in in the browser window. Then press Enter here, or close the window.")
    const lines = createInterface({ input: process.stdin, signal: ended.signal })
    return new Promise((resume) => lines.once("line", resume))
  }
  const byHand = steps || storageState ? undefined : untilEnter
  await runCommand(
    flags,
    (vera) => vera.role.capture({ name, steps, storageState, byHand, verify, url, baseUrl }),
    (role) => {
      if (!role.canVerify)
        warn(
          `Vera found no page that tells this role from a stranger, so it ${role.canLogIn ? "logs in anew for each run" : "cannot check that it is still logged in"}. Name one with --url, or give --verify.`
        )
      const renewal = role.canLogIn ? "it logs in again by itself" : "capture it again"
      if (flags.json) printJson(role)
      else print([`Saved the role "${role.name}"${where(role)}. When it expires, ${renewal}.`])
    }
  ).finally(() => ended.abort())
}

const describe = ({ capturedAtMs, canLogIn, file }: RoleReport) => {
  const session =
    capturedAtMs > 0 ? `captured ${new Date(capturedAtMs).toLocaleString("sv").slice(0, 16)}` : "no session"
  return `${session}, ${file ? `logs in with ${plain(file)}` : canLogIn ? "logs in by itself" : "cannot log in by itself"}`
}

export const list = (flags: Flags) =>
  runCommand(
    flags,
    (vera) => vera.role.list(),
    (roles) => {
      const width = Math.max(...roles.map((it) => it.name.length))
      if (flags.json) printJson({ roles })
      else if (roles.length === 0) print(['There are no roles. Make one with "vera-agent role capture <name>".'])
      else print(roles.map((it) => `${plain(it.name).padEnd(width)}  ${paint("dim", describe(it))}`))
    }
  )

export const remove = (name: string, flags: Flags) =>
  runCommand(
    flags,
    (vera) => vera.role.remove(name),
    (role) => {
      const named = `"${plain(role.name)}"${where(role)}`
      if (flags.json) printJson(role)
      else if (role.file) print([`Removed the session of ${named}. It can still log in with ${plain(role.file)}.`])
      else print([`Removed the role ${named}.`])
    }
  )
