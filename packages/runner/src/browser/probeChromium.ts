import { createRequire } from "node:module"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import { chromiumAdvice, findChromium } from "./findChromium.ts"

/** Starts the Chromium that step tests use, and resolves to its version. */
export const probeChromium: Effect.Effect<string, VeraError> = Effect.tryPromise({
  try: async () => {
    const { browser, close } = await (await import("../driver/launchBrowser.ts")).launchBrowser("chromium", {})
    const version = browser.version()
    await close()
    return version
  },
  catch: (cause) =>
    cause instanceof VeraError ? cause : new VeraError({ code: "browser_missing", message: `${cause}` })
})

/** Finds the Chromium that specs use, which may be one that the Playwright of this command line script installed. */
export const locateSpecChromium = (playwrightCli: string): Effect.Effect<string, VeraError> =>
  Effect.suspend(() => {
    const { chromium }: typeof import("playwright-core") = createRequire(playwrightCli)("./")
    const found = findChromium({ isHeadless: true, playwrightPath: chromium.executablePath() })
    return found
      ? Effect.succeed(found.path ?? "Playwright's own Chromium")
      : new VeraError({ code: "browser_missing", message: chromiumAdvice() })
  })
