import { playwrightEnv } from "@vera/catalog"
import type { AppReport, Environment, VeraError } from "@vera/core"
import { headersFor, originHeaders } from "@vera/core"
import { firstFew, isLoopback } from "@vera/core/plain"
import { analyse, type Freshness, isScript, missingFromBundle, tryGit, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import { missingFromHost } from "./missingFromHost.ts"
import { missingFromProcess } from "./missingFromProcess.ts"

/** What a run showed of the app that it ran against. */
export interface Sighting {
  readonly urls: ReadonlySet<string>
  readonly freshness: ReadonlyMap<string, Freshness>
  readonly hasUnmapped: boolean
  readonly unrecordedServers: ReadonlySet<string>
  /** When the newest script that pages loaded was built; 0 if that is unknown. */
  readonly builtAtMs: number
  /** The answer of the environment's `versionUrl`; undefined if it has none or gave none. */
  readonly version: string | undefined
}

export const askVersion = (environment: Environment, fallbackBase: string | undefined) =>
  Effect.tryPromise(async (signal) => {
    const url = new URL(environment.versionUrl ?? "", environment.baseUrl ?? fallbackBase)
    const headers = headersFor(originHeaders(environment, playwrightEnv(environment)), url)
    // A redirect would take secret headers along to any host.
    const response = await fetch(url, {
      signal,
      headers,
      redirect: Object.keys(headers).length > 0 ? "error" : "follow"
    })
    return response.ok ? (await response.text()).slice(0, 65_536) : undefined
  }).pipe(
    Effect.timeout("10 seconds"),
    Effect.orElseSucceed(() => undefined)
  )

/** The app's changed files that a deployment of the commit named in `version` lacks; undefined if it names none. */
const missingFromVersion = (workspace: Workspace, version: string) =>
  Effect.gen(function* () {
    for (const candidate of new Set(version.match(/\b[0-9a-f]{7,64}\b/g)?.slice(0, 20))) {
      const { code, stdout } = yield* tryGit(workspace.root, [
        "rev-parse",
        "--verify",
        "--quiet",
        `${candidate}^{commit}`
      ])
      if (code !== 0) continue
      const dirty = Object.fromEntries(
        Object.entries(workspace.snapshot.tree.dirty).filter(([path]) => workspace.snapshot.ignored.has(path))
      )
      const { changes, tests, footprints } = yield* analyse(workspace, {
        since: { commit: `${stdout}`.trim(), dirty },
        onlyReached: true
      })
      const inApp = new Set(
        tests.flatMap((test) => test.reasons.flatMap((it) => (it.kind === "test" ? [] : (it.path ?? []))))
      )
      const isOfTests = (path: string) => /(^|\/)(playwright\.config\.\w+|\.vera\/.*)$/.test(path)
      // Steps that never ran have no footprint to say which code matters to them, so all of it may.
      const isUnmapped = workspace.configs.length === 0 && footprints?.missing !== 0
      return changes.flatMap(({ path, effect }) =>
        (inApp.has(path) || (isUnmapped && isScript(path) && effect !== "inert")) && !isOfTests(path) ? path : []
      )
    }
    return undefined
  })

/** Whether the app held the working directory's code. `changed` names the files whose changes the run was to test. */
export const verifyBuild = (
  workspace: Workspace,
  seen: Sighting,
  changed: ReadonlyArray<string>
): Effect.Effect<AppReport, VeraError> =>
  Effect.gen(function* () {
    const { freshness, version } = seen
    const answer = (build: AppReport["build"], detail: string): AppReport => ({ urls: [...seen.urls], build, detail })
    const lacking = (paths: ReadonlyArray<string>, evidence: string) =>
      answer(
        "stale",
        `The app lacks the latest changes to ${firstFew(paths)}, going by ${evidence}. Rebuild or restart it, and run again.`
      )

    const older = [...freshness].flatMap(([path, state]) => (state === "stale" ? path : []))
    if (older.length > 0) return lacking(older, "its source maps")
    const unbundled = yield* missingFromBundle(workspace, seen.builtAtMs)
    if (unbundled.length > 0) return lacking(unbundled, "the date of its build")
    if (workspace.environment.versionUrl) {
      const missing = version === undefined ? undefined : yield* missingFromVersion(workspace, version)
      if (!missing)
        return answer(
          "stale",
          "The environment's versionUrl gave no commit that this clone has. Fetch that commit, or mend versionUrl."
        )
      const unseen = missing.filter((path) => freshness.get(path) !== "current")
      return unseen.length > 0
        ? lacking(unseen, "its versionUrl")
        : answer("verified", "its versionUrl matches the working tree")
    }
    // Vera has recorded this code before, so this time the server was already running, and may have been for long.
    const running = [...seen.unrecordedServers].find(isLoopback)
    const unproven = changed.filter(
      (path) => workspace.evidence.knows("server", path) && freshness.get(path) !== "current"
    )
    if (running && unproven.length > 0)
      return answer(
        "stale",
        `The server at ${running} was already running, and may lack the changes to ${firstFew(unproven)}. Stop it, so that Vera starts its own.`
      )
    const edited = [...new Set([...changed, ...Object.keys(workspace.snapshot.tree.dirty)])].filter(isScript)
    for (const url of [...seen.unrecordedServers].filter((it) => URL.canParse(it) && isLoopback(it))) {
      const unloaded = yield* missingFromProcess(workspace, url, edited)
      if (unloaded.length > 0) return lacking(unloaded, `when its server at ${url} started`)
    }
    const unseen = changed.filter((path) => freshness.get(path) !== "current")
    const unsent = workspace.environment.start ? [] : yield* missingFromHost(workspace, [...seen.urls], unseen)
    if (unsent.length > 0)
      return answer(
        "stale",
        `The changes to ${firstFew(unsent)} are not committed, and nothing shows that ${[...seen.urls]} has them. Deploy them, or test an app on this machine.`
      )
    if (seen.hasUnmapped) return answer("unverified", "some of its scripts have no source map")
    if (![...freshness.values()].includes("current"))
      return answer("unverified", "no source map showed what it was built from")
    return unseen.length > 0
      ? answer("unverified", `its source maps do not show ${firstFew(unseen)}`)
      : answer("verified", "the code that it ran matches the working tree")
  })
