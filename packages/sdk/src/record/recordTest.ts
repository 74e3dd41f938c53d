import { tmpdir } from "node:os"
import { secretsOf } from "@vera/catalog"
import { usageError, VeraError } from "@vera/core"
import { ignoredEnvFiles, openHome, type WorkspaceOptions } from "@vera/impact"
import { findRoot, type ImportReport, importRecording, settingsAt } from "@vera/importers"
import { makeStepRunner, type RecordSetting, recordActions } from "@vera/runner"
import * as Effect from "effect/Effect"
import { projectVault } from "../role/projectVault.ts"
import { startAppInTurn } from "../run/startAppInTurn.ts"

export interface RecordOptions extends Pick<RecordSetting, "drive"> {
  /** May be relative to the environment's base URL, which is the default. */
  readonly url?: string | undefined
  readonly name?: string | undefined
  /** In place of the environment's. Null is nobody. */
  readonly role?: string | null | undefined
  /** Ends the recording and keeps it, as closing the browser does. */
  readonly stop?: AbortSignal | undefined
}

/** Opens a browser, and when it is closed writes what was done in it as a step test. */
export const recordTest = (
  options: RecordOptions,
  { cwd = ".", env, onProgress }: WorkspaceOptions
): Effect.Effect<ImportReport, VeraError> =>
  Effect.gen(function* () {
    const root = yield* findRoot(cwd)
    const settings = yield* settingsAt(root, cwd)
    const home = yield* openHome(root, settings.home, env)
    const { environment } = home
    const given = options.url?.replace(/^(?=localhost\b|[\w.-]+:\d)/, "http://") ?? environment.baseUrl
    const url = given === undefined ? null : URL.parse(given, environment.baseUrl)
    if (!url || !/^https?:$/.test(url.protocol))
      return yield* usageError('Give a URL such as http://localhost:3000, or a "baseUrl" in .vera/config.json.')

    const isOwn = URL.parse(environment.baseUrl ?? "")?.origin === url.origin
    const role = options.role === null ? undefined : (options.role ?? environment.role)
    const vault = projectVault(root, home)
    const secrets = yield* vault.secrets(environment.secrets ?? [])
    const redactor = secretsOf({ root, environment, envFiles: yield* ignoredEnvFiles(root) })
    if (isOwn)
      yield* Effect.interruptible(startAppInTurn({ root, environment }, redactor, (it) => onProgress?.(it.trimEnd())))
    if (role) {
      // A run as the role renews its session if that has expired, or says why it cannot.
      const test = { name: "Sign in", steps: [{ action: "goto", url: url.href }] } as const
      const job = { test, environment, role, evidence: "never" } as const
      const run = yield* Effect.scoped(
        Effect.flatMap(makeStepRunner({ artifactsDir: tmpdir(), redactor }), (runner) => runner.run(job, { vault }))
      )
      if (run.code)
        return yield* new VeraError({ code: run.code, message: run.message ?? `The role "${role}" cannot be used.` })
    }
    const session = role ? (yield* vault.role(role))?.session : undefined
    const actions = yield* Effect.tryPromise({
      try: (signal) =>
        recordActions({
          ...{ url: url.href, environment, secrets, session, drive: options.drive },
          signal: options.stop ?? signal,
          onReady: () => onProgress?.("Recording. Close the browser, or press Ctrl+C, to write the test.")
        }),
      catch: (cause) =>
        cause instanceof VeraError
          ? cause
          : new VeraError({ code: "run_failed", message: `The recording failed: ${cause}` })
    })
    if (actions.code.length === 0)
      return yield* new VeraError({
        code: "no_tests",
        message: "Nothing was done in the browser, so no test was written."
      })
    const name = options.name ?? `Recording of ${url.pathname}`
    const baseUrl = isOwn ? environment.baseUrl : undefined
    const recording = { ...actions, name, role: options.role, url: url.href, baseUrl, secrets }
    return yield* importRecording(recording, { root, settings })
  }).pipe(Effect.scoped)
