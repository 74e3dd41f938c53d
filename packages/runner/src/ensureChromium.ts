import { execFile } from "node:child_process"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { promisify } from "node:util"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { findChromium } from "./browser/findChromium.ts"
import { probeChromium } from "./browser/probeChromium.ts"
import { loadPlaywright } from "./driver/loadPlaywright.ts"
import { plainText } from "./job/judge.ts"

const longestInstallMs = 10 * 60_000

const install = Effect.tryPromise({
  try: (signal) => {
    const cli = join(dirname(createRequire(import.meta.url).resolve("playwright-core/package.json")), "cli.js")
    const options = { signal, timeout: longestInstallMs }
    return promisify(execFile)(process.execPath, [cli, "install", "--only-shell", "chromium"], options)
  },
  catch: (cause) => {
    const { stdout = "", stderr = "" } = Object(cause)
    const why =
      plainText(`${stdout}\n${stderr}`)
        .split("\n")
        .find((line) => /error/i.test(line)) ?? ""
    return new VeraError({
      code: "browser_missing",
      message:
        `Chromium could not be installed. Install Chromium or Chrome, or set VERA_BROWSER to the path of one.\n${why.trim().slice(0, 300)}`.trim()
    })
  }
})

/** Installs a Chromium where there is none, and proves that it starts. A wrong `VERA_BROWSER` is an error. */
export const ensureChromium = (onProgress?: (message: string) => void): Effect.Effect<void, VeraError> =>
  Effect.gen(function* () {
    const playwrightPath = loadPlaywright().chromium.executablePath()
    if (!process.env.VERA_BROWSER && !findChromium({ isHeadless: true, playwrightPath })) {
      onProgress?.("Installing Chromium")
      yield* install
    }
    yield* probeChromium
  })
