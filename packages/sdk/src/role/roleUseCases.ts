import { resolve } from "node:path"
import { isDeepStrictEqual } from "node:util"
import type { StepInput } from "@vera/catalog/steps"
import { suggestNames, usageError, VeraError } from "@vera/core"
import type { RoleSummary } from "@vera/core/steps"
import { ignoredEnvFiles, nearestHome, openHome, previewHome, type WorkspaceOptions } from "@vera/impact"
import { type Capture, captureRole, summarizeRole } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { settingsOf } from "../team/settingsOf.ts"
import { loadRoleSteps, loginFiles, projectVault } from "./projectVault.ts"
import { readStorageState } from "./readStorageState.ts"

/** Give one of `steps`, `storageState` and `byHand`. Files are relative to `cwd`. */
export interface CaptureOptions {
  readonly name: string
  /** A test that logs in. Only such a role can renew itself. */
  readonly steps?: StepInput | undefined
  /** A Playwright storage-state file. */
  readonly storageState?: string | undefined
  /** Called once a browser window shows the app. Capture goes on when it resolves, or when the window is closed. */
  readonly byHand?: (() => Promise<unknown>) | undefined
  /** A test that passes only while the role is logged in. By default, Vera compares a page with a stranger's view. */
  readonly verify?: StepInput | undefined
  /** The page to compare. By default, the one where the login ended. */
  readonly url?: string | undefined
  /** In place of the environment's. Its `start` command is then not run. */
  readonly baseUrl?: string | undefined
}

/** It holds no secret. `capturedAtMs` is 0 for a role that has no session yet. */
export interface RoleReport extends RoleSummary {
  readonly environment: string | null
  /** The file in the repository that holds its login. */
  readonly file: string | null
}

export interface CapturedRole extends RoleReport {
  /** Vera can tell when it has expired. */
  readonly canVerify: boolean
}

const maxNameBytes = 100

const open = (options: WorkspaceOptions, baseUrl?: string) =>
  Effect.gen(function* () {
    const { root, cwd } = yield* settingsOf(options.cwd)
    const home = yield* previewHome(
      yield* openHome(root, nearestHome(root, cwd), options.env),
      { ...options, baseUrl },
      cwd
    )
    const { environmentName, environmentNames } = home
    if (environmentName === undefined && environmentNames.length > 1 && baseUrl === undefined)
      return yield* usageError(
        `Each environment has its own roles. Name one with --env: ${environmentNames.join(", ")}.`
      )
    const files = loginFiles(root, home)
    const report = (summary: RoleSummary): RoleReport => ({
      ...summary,
      environment: environmentName ?? null,
      file: files.get(summary.name)?.[0] ?? null
    })
    return { cwd, root, home, files, report, vault: projectVault(root, home) }
  })

export const capture = (options: WorkspaceOptions, given: CaptureOptions): Effect.Effect<CapturedRole, VeraError> =>
  Effect.gen(function* () {
    const { steps, storageState, byHand, url } = given
    const name = given.name.normalize()
    if (!/^[\p{L}\d][\p{L}\p{M}\d._@ -]*$/u.test(name) || Buffer.byteLength(name) > maxNameBytes)
      return yield* usageError(
        `A role's name has up to ${maxNameBytes} letters, digits, spaces and . _ @ -, such as "member".`
      )
    const { cwd, root, home, files, report, vault } = yield* open(options, given.baseUrl)
    const { baseUrl } = home.environment
    if (!baseUrl)
      return yield* new VeraError({
        code: "config_invalid",
        message: 'A role belongs to one app. Give its environment a "baseUrl" in .vera/config.json, or pass --base-url.'
      })
    if (url !== undefined && URL.parse(url, baseUrl)?.origin !== new URL(baseUrl).origin)
      return yield* usageError("--url must be a page of the app, such as /account.")
    const load = (input: StepInput) =>
      loadRoleSteps(
        root,
        home,
        "file" in input ? { name: input.file, ...input, file: resolve(cwd, input.file) } : input
      )

    const sources: Array<Capture["source"]> = []
    if (steps) {
      const [login, [file] = []] = [yield* load(steps), files.get(name)]
      const committed = file && Either.getOrUndefined(loadRoleSteps(root, home, { file }))
      sources.push({ login, isCommitted: isDeepStrictEqual(login, committed) })
    }
    if (storageState !== undefined)
      sources.push({ session: yield* readStorageState(resolve(cwd, storageState), storageState, baseUrl) })
    if (byHand) sources.push({ whenDone: byHand })
    const [source, rival] = sources
    if (!source || rival)
      return yield* usageError("Capture a role in one way: by steps, from a storage state, or by hand.")
    const verify = given.verify && (yield* load(given.verify))
    const environment = { ...home.environment, baseUrl }
    const envFiles = yield* ignoredEnvFiles(root)
    const role = yield* captureRole({ name, root, environment, envFiles, vault, source, verify, url })
    return { ...report(summarizeRole(role)), canVerify: (role.verify ?? role.landmarks) !== undefined }
  })

export const list = (options: WorkspaceOptions): Effect.Effect<ReadonlyArray<RoleReport>, VeraError> =>
  Effect.flatMap(open(options), ({ vault, report }) => Effect.map(vault.roles, (all) => all.map(report)))

export const remove = (options: WorkspaceOptions, given: string): Effect.Effect<RoleReport, VeraError> =>
  Effect.gen(function* () {
    const { vault, report } = yield* open(options)
    const [name, all] = [given.normalize(), yield* vault.roles]
    const found = all.find((it) => it.name === name)
    if (!found) {
      const names = all.map((it) => it.name)
      const advice = suggestNames(name, names, "This environment has none.")
      return yield* new VeraError({ code: "role_not_found", message: `There is no role "${name}". ${advice}` })
    }
    yield* vault.removeRole(name)
    return report(found)
  })
