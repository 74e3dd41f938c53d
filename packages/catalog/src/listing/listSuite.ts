import { execFile } from "node:child_process"
import { mkdtemp, readFile, rm } from "node:fs/promises"
import { createRequire } from "node:module"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { stripVTControlCharacters } from "node:util"
import { VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { playwrightCli } from "../playwright/playwrightCli.ts"
import { playwrightEnv, type SecretSources, secretsOf } from "../secrets/secretsOf.ts"
import { Listing } from "./Listing.ts"

const timeoutMs = 300_000

/** The part of Node's or Playwright's error output that a user can act on. */
const gist = (sources: SecretSources, output: string) =>
  stripVTControlCharacters(secretsOf(sources).mask(output))
    .split(/\r?\n/)
    .filter(
      (line) =>
        line.trim() && !/^\s+at |^ +(errno|code|syscall|path): |^\}$|^Node\.js v|^\(node:|^\(Use `node/.test(line)
    )
    .slice(0, 12)
    .join("\n")

/** Asks the user's own Playwright for the tests of a config. It loads the config and the specs, and runs no test. */
export const listSuite = (sources: SecretSources, config: string) =>
  Effect.gen(function* () {
    const { root, environment } = sources
    const cli = yield* playwrightCli(root, config)
    const folder = yield* Effect.acquireRelease(
      Effect.promise(() => mkdtemp(join(tmpdir(), "vera-list-"))),
      (path) => Effect.promise(() => rm(path, { recursive: true, force: true }))
    )
    const output = join(folder, "listing.json")
    const preload = createRequire(import.meta.url).resolve("#listing")
    const printed = yield* Effect.async<string>((resume, signal) => {
      execFile(
        process.execPath,
        ["--require", preload, cli, "test", "--list", `--config=${join(root, config)}`, `--reporter=${preload}`],
        {
          cwd: dirname(join(root, config)),
          env: { ...playwrightEnv(environment), VERA_ROOT: root, VERA_CONFIG: config, VERA_LISTING: output },
          maxBuffer: 2 ** 28,
          timeout: timeoutMs,
          signal
        },
        (error, stdout, stderr) =>
          resume(Effect.succeed(error?.killed ? `No answer within ${timeoutMs / 1000} s.` : stderr || stdout))
      )
    })
    const listing = yield* Effect.tryPromise(() => readFile(output, "utf8")).pipe(
      Effect.flatMap(Schema.decode(Schema.parseJson(Listing))),
      Effect.mapError(
        () =>
          new VeraError({
            code: "playwright_config_invalid",
            message: `Playwright cannot load ${config}. Mend it until "playwright test --list" works.\n${gist(sources, printed)}`
          })
      )
    )
    if (listing.errors.length === 0) return listing
    return yield* new VeraError({
      code: "tests_unreadable",
      message: `Playwright cannot load the tests of ${config}. Mend them until "playwright test --list" works.\n${gist(sources, listing.errors.join("\n"))}`
    })
  }).pipe(Effect.scoped)
