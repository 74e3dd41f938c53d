import { count } from "@vera/core/plain"
import type { DoctorOptions, Finding } from "@vera/sdk"
import { paint, plain, print, printJson } from "../render/terminal.ts"
import { type Flags, runCommand } from "./runCommand.ts"

const colours = { ok: "green", warning: "yellow", problem: "red" } as const

const renderFinding = ({ status, subject, message }: Finding) =>
  `${paint(colours[status], status.padEnd(9))}${subject.padEnd(13)}${message.split("\n").map(plain).join("\n".padEnd(23))}`

export const doctor = (flags: Flags & DoctorOptions) =>
  runCommand(
    flags,
    (vera) => vera.doctor({ base: flags.base }),
    (diagnosis) => {
      const { findings, exitCode } = diagnosis
      const total = (status: Finding["status"]) => count(findings.filter((it) => it.status === status).length, status)
      if (flags.json) printJson(diagnosis)
      else print([...findings.map(renderFinding), "", `${total("problem")}, ${total("warning")}.`])
      process.exitCode = exitCode
    }
  )
