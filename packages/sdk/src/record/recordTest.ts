import { tmpdir } from "node:os"
import { usageError, VeraError } from "@vera/core"
import { openHome, type WorkspaceOptions } from "@vera/impact"
import { findRoot, type ImportReport, importRecording, settingsAt } from "@vera/importers"
import { FileVault, makeStepRunner, type RecordSetting, recordActions } from "@vera/runner"
import * as Effect from "effect/Effect"

export interface RecordOptions extends Pick<RecordSetting, "drive"> {
  /** May be relative to the environment's base URL, which is the default. */
  readonly url?: string | undefined
  readonly name?: string | undefined
  /** By default, the environment's. */
  readonly role?: string | undefined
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
    const { environment, environmentName, path } = yield* openHome(root, settings.home, env)
    const given = options.url?.replace(/^(?=localhost\b|[\w.-]+:\d)/, "http://") ?? environment.baseUrl
    const url = given === undefined ? null : URL.parse(given, environment.baseUrl)
    if (!url || !/^https?:$/.test(url.protocol))
      return yield* usageError('Give a URL such as http://localhost:3000, or a "baseUrl" in .vera/config.json.')

    const role = options.role ?? environment.role
    const vault = FileVault({ project: path, environment: environmentName })
    if (role) {
      // A run as the role renews its session if that has expired, or says why it cannot.
      const test = { name: "Sign in", steps: [{ action: "goto", url: url.href }] } as const
      const job = { test, environment, role, evidence: "never" } as const
      const run = yield* Effect.scoped(
        Effect.flatMap(makeStepRunner({ artifactsDir: tmpdir() }), (runner) => runner.run(job, { vault }))
      )
      if (run.code)
        return yield* new VeraError({ code: run.code, message: run.message ?? `The role "${role}" cannot be used.` })
    }
    const session = role ? (yield* vault.role(role))?.session : undefined
    const actions = yield* Effect.tryPromise({
      try: (signal) =>
        recordActions({
          ...{ url: url.href, environment, session, drive: options.drive },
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
    const isOwn = URL.parse(environment.baseUrl ?? "")?.origin === url.origin
    const baseUrl = isOwn ? environment.baseUrl : undefined
    return yield* importRecording({ ...actions, name, role: options.role, url: url.href, baseUrl }, { root, settings })
  })
