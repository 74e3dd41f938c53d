import { setFlagsFromString } from "node:v8"
import { CommanderError } from "commander"
import { createProgram } from "./program.ts"
import { fail } from "./render/fail.ts"

// A command builds large tables and then ends: growing the young heap at once spares it most collections.
setFlagsFromString("--semi-space-growth-factor=16")

// A closed pipe, as with `| head`, must not change the exit code.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {})

const all = process.argv.slice(2)
const divider = all.includes("--") ? all.indexOf("--") : all.length
const args = all.slice(0, divider)
const json = args.includes("--json")

const failInternally = (error: unknown) =>
  fail(json, { code: "internal", exitCode: 2, exitReason: `Vera failed: ${error}` })

// Node would exit with 1, which for verify says that the test failed.
process.on("uncaughtException", (error) => {
  failInternally(error)
  process.exit()
})

createProgram(all.slice(divider + 1))
  .parseAsync(args, { from: "user" })
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) return failInternally(error)
    if (error.exitCode === 0) return
    const reason =
      error.code === "commander.help"
        ? "Name a command."
        : error.message.replace(/^error: (.)/, (_, first) => first.toUpperCase())
    fail(json, {
      code: "usage",
      // For these, 1 says that a test failed.
      exitCode: /^(verify|run|start)$/.test(args[0] ?? "") ? 2 : 1,
      // A mistyped flag is quoted with its value.
      exitReason: `${reason.replace(/\bvera_(agent_)?[\w-]{8,}/g, "vera_$1…")}\nRun "vera-agent ${/^[a-z]/.test(args[0] ?? "") && error.code !== "commander.unknownCommand" ? `${args[0]} ` : ""}--help" for the usage.`
    })
  })
