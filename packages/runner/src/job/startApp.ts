import { spawn } from "node:child_process"
import { createRequire } from "node:module"
import type { Secrets } from "@vera/catalog/inside"
import { type Job, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { maskPrinted } from "../secrets/maskPrinted.ts"
import { plainText } from "./judge.ts"
import { withLocalPrograms } from "./withLocalPrograms.ts"

const startTimeoutMs = 120_000
const pollMs = 25
const probeTimeoutMs = 10_000

/** A proxy in front of an app that is still starting answers with a server error. */
const answers = (url: string) =>
  Effect.promise(async (signal) => {
    const client = /^https/i.test(url) ? await import("node:https") : await import("node:http")
    return new Promise<boolean>((resume) => {
      const options = { rejectUnauthorized: false, agent: false, timeout: probeTimeoutMs, signal }
      const request = client.get(url, options, (response) => {
        resume(![502, 503, 504].includes(response.statusCode ?? 0))
        response.destroy()
      })
      request.on("error", () => resume(false)).on("timeout", () => request.destroy())
    })
  })

/** Runs the environment's `start` command until the scope closes, unless the app already answers. Gives whether it ran it. */
export const startApp = (
  job: Pick<Job, "root" | "environment"> & Partial<Job>,
  env: NodeJS.ProcessEnv,
  secrets: Secrets
) =>
  Effect.gen(function* () {
    const { start, baseUrl = job.suite?.projects.find((project) => project.baseUrl)?.baseUrl } = job.environment
    if (!start) return false
    if (!baseUrl)
      return yield* new VeraError({
        code: "config_invalid",
        message: `The environment has "start" but no "baseUrl" to wait for. Add "baseUrl" to it.`
      })
    if (yield* answers(baseUrl)) return false

    let output = ""
    const { child } = yield* Effect.acquireRelease(
      Effect.sync(() => {
        const child = spawn(process.execPath, [createRequire(import.meta.url).resolve("#supervise"), start], {
          cwd: job.root,
          detached: process.platform !== "win32",
          env: {
            BROWSER: "none",
            ...withLocalPrograms(env, job.root),
            NODE_OPTIONS: undefined,
            VERA_NODE_OPTIONS: env.NODE_OPTIONS
          }
        })
        for (const stream of [child.stdout, child.stderr]) {
          const masked = secrets.maskStream((text) => {
            output = (output + text).slice(-20_000)
          })
          stream.on("data", masked.write).on("end", masked.end)
        }
        return { child, closed: new Promise((resume) => child.once("exit", resume).once("error", resume)) }
      }),
      ({ child, closed }) =>
        Effect.promise(async () => {
          child.stdin.destroy()
          await closed
          for (const stream of [child.stdout, child.stderr]) stream.destroy()
        })
    )

    const deadline = Date.now() + startTimeoutMs
    while (!(yield* answers(baseUrl))) {
      const hasExited = child.exitCode !== null || child.signalCode !== null
      yield* Effect.sleep(pollMs)
      if (!hasExited && Date.now() < deadline) continue
      const what = hasExited ? `exited with code ${child.exitCode}` : `ran for ${startTimeoutMs / 1000} s`
      const said = plainText(output).split("\n").slice(-15).join("\n")
      const message = `The app did not start: "${start}" ${what} and ${new URL(baseUrl).origin} does not answer. Check that the command works by itself and serves "baseUrl".\n${said}`
      return yield* new VeraError({ code: "app_did_not_start", message: maskPrinted(secrets.apart(), message).trim() })
    }
    return true
  })
