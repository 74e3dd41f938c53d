import { type AppReport, Executor, type VeraError } from "@vera/core"
import { needsBrowser } from "@vera/core/steps"
import type { Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Struct from "effect/Struct"
import { RunLog } from "../run/RunLog.ts"
import { askVersion, verifyBuild } from "../run/verifyBuild.ts"
import { prepareSteps } from "../steps/prepareSteps.ts"
import type { ServerPart } from "./planServerRun.ts"

const longestLookMs = 30_000

/** Opens the base URL in a browser here, as nobody, for its source maps. Without a browser, it sees nothing. */
const look = (workspace: Workspace, { suite, home, environment: whole }: ServerPart, log: RunLog) =>
  Effect.gen(function* () {
    const { root, cwd, snapshot } = workspace
    const tests = suite.tests.slice(0, 1)
    const environment = Struct.pick(whole, "baseUrl", "origins", "headers", "secrets", "sourceMaps")
    const value = { name: "Open the app", role: null, steps: [{ action: "goto", url: environment.baseUrl }] }
    const inputs = new Map(tests.map(({ id }) => [id, { value, name: value.name }]))
    const place = { root, cwd, home: { ...home, environment }, envFiles: [] }
    const { steps } = yield* prepareSteps(place, inputs, { evidence: "never", workers: 1 })
    const files = new Set(snapshot.files.keys())
    const events = (yield* Executor).run({
      root,
      files,
      suite,
      tests,
      steps,
      args: [],
      environment,
      onOutput: () => {}
    })
    yield* Stream.runForEach(events, (event) => Effect.promise(() => log.add(event)))
  }).pipe(Effect.timeout(longestLookMs), Effect.ignore)

/** Whether the app that a server is about to test holds the `changed` files. A run on a server records nothing to tell. */
export const sightApp = (
  workspace: Workspace,
  part: ServerPart,
  changed: ReadonlyArray<string>
): Effect.Effect<AppReport, VeraError, Executor> =>
  Effect.gen(function* () {
    // What is read here may use only the secrets that the repository lists.
    const environment = { ...part.environment, secrets: part.home.environment.secrets }
    const { tests } = part
    const { baseUrl, versionUrl } = environment
    const log = new RunLog(workspace, false)
    if (baseUrl && changed.length > 0 && tests.some((it) => needsBrowser(it.definition)))
      yield* look(workspace, { ...part, environment }, log)
    const { freshness, builtAtMs } = log
    const urls = new Set(baseUrl ? [new URL(baseUrl).origin] : [])
    const version = versionUrl ? yield* askVersion(environment, undefined) : undefined
    const seen = { urls, freshness, builtAtMs, version, unrecordedServers: urls, hasUnmapped: log.unmapped.size > 0 }
    return yield* verifyBuild({ ...workspace, environment }, seen, changed)
  })
