import { spawn } from "node:child_process"
import { type SecretSources, secretsOf } from "@vera/catalog"
import { VeraError } from "@vera/core"
import { killGroup, maskPrinted, plainText, withLocalPrograms } from "@vera/runner"
import * as Effect from "effect/Effect"

/** Runs a shell command to its end. Interrupting it stops all that it started. */
export const runBuild = (command: string, cwd: string, sources: SecretSources) =>
  Effect.async<void, VeraError>((resume) => {
    const env = withLocalPrograms({ ...process.env, ...sources.environment?.variables }, cwd)
    const detached = process.platform !== "win32"
    const child = spawn(command, { shell: true, cwd, env, detached, stdio: ["ignore", "pipe", "pipe"] })
    const secrets = secretsOf(sources)
    let output = ""
    for (const stream of [child.stdout, child.stderr]) {
      const masked = secrets.maskStream((text) => {
        output = (output + text).slice(-20_000)
      })
      stream.on("data", masked.write).on("end", masked.end)
    }
    const stop = () => child.pid && killGroup(child.pid)
    const closed = new Promise((done) => child.once("exit", stop).once("close", done).once("error", done))
    closed.then(() => {
      const said = plainText(output).split("\n").slice(-15).join("\n")
      const message = `The build failed: "${command}" ended with ${child.exitCode ?? child.signalCode}. Check that it works by itself.\n${said}`
      resume(
        child.exitCode === 0
          ? Effect.void
          : new VeraError({ code: "app_did_not_start", message: maskPrinted(secrets, message).trim() })
      )
    })
    return Effect.zipRight(
      Effect.sync(stop),
      Effect.promise(() => closed)
    )
  })
