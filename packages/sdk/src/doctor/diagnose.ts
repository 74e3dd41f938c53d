import { playwrightCli } from "@vera/catalog"
import { count } from "@vera/core/plain"
import {
  type Checkout,
  focusVerdicts,
  loadWorkspace,
  nearestHome,
  openCheckout,
  openHome,
  resolveBase,
  type WorkspaceOptions
} from "@vera/impact"
import { locateSpecChromium, probeChromium } from "@vera/runner"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Layer from "effect/Layer"
import { settingsOf } from "../team/settingsOf.ts"
import type { Ports } from "../Vera.ts"
import { type Diagnosis, type Finding, ok, orProblem, problem, warning } from "./Diagnosis.ts"
import { examineFreshness, examineSourceMaps } from "./examineMap.ts"
import { examineRoles, examineSecrets } from "./examineRoles.ts"
import { examineServer } from "./examineServer.ts"
import { examineSteps } from "./examineSteps.ts"

const examineBase = (checkout: Checkout, base: string | undefined) =>
  resolveBase(checkout, checkout.snapshot.tree.commit, checkout.defaultBranch, base).pipe(
    Effect.map(({ ref, commit }) => [
      base === undefined && ref === "HEAD"
        ? warning("git", "There is no default branch, so a check sees only uncommitted changes. Give it --base.")
        : ok("git", `Changes are counted from ${ref} (${commit.slice(0, 7)}).`)
    ]),
    orProblem("git")
  )

/** Specs run in a Chromium that their own Playwright may have installed, so they can do without Vera's. */
const examineBrowser = (checkout: Checkout | undefined) =>
  Effect.gen(function* () {
    const probed = yield* Effect.either(probeChromium)
    if (Either.isRight(probed)) return [ok("browser", `Chromium ${probed.right} starts.`)]
    const [config] = checkout?.configs ?? []
    if (!checkout || !config || checkout.homes.length > 0) return yield* probed.left
    const found = yield* Effect.flatMap(playwrightCli(checkout.root, config), locateSpecChromium)
    return [warning("browser", `Specs use ${found}, but step tests have no browser. ${probed.left.message}`)]
  }).pipe(orProblem("browser"))

const examineTests = (checkout: Checkout) =>
  Effect.gen(function* () {
    const workspace = yield* loadWorkspace(checkout)
    const tests = new Set(workspace.suites.flatMap((suite) => suite.tests.map((test) => test.id)))
    return [
      ok("tests", `${count(tests.size, "test")} in ${count(workspace.suites.length, "suite")}.`),
      ...focusVerdicts(workspace).map(({ exitReason }) => problem("tests", exitReason)),
      ...(yield* orProblem("tests")(examineSteps(workspace))),
      ...examineSourceMaps(workspace),
      ...(yield* orProblem("map")(examineFreshness(workspace)))
    ]
  }).pipe(orProblem("tests"))

export interface DoctorOptions {
  /** The base to resolve. By default, the default branch. */
  readonly base?: string | undefined
}

/** Examines all that it can: one problem hides only what depends on it. It runs no test and changes no setting. */
export const diagnose = (
  options: WorkspaceOptions,
  { base }: DoctorOptions,
  ports: (checkout: Checkout) => Layer.Layer<Ports>
): Effect.Effect<Diagnosis> =>
  Effect.gen(function* () {
    const settings = yield* Effect.either(
      Effect.flatMap(settingsOf(options.cwd), ({ root, cwd, config }) =>
        Effect.map(openHome(root, nearestHome(root, cwd), options.env), (home) => ({ root, config, home }))
      )
    )
    const opened = yield* Effect.either(openCheckout(options))
    const parts: Array<Effect.Effect<ReadonlyArray<Finding>>> = [examineBrowser(Either.getOrUndefined(opened))]
    if (Either.isLeft(settings)) parts.push(Effect.succeed([problem("settings", settings.left.message)]))
    else {
      const { root, config, home } = settings.right
      if (Either.isLeft(opened)) {
        const { code, message } = opened.left
        const isOfGit = ["not_a_repository", "no_commits", "git_failed"].includes(code)
        parts.push(Effect.succeed([problem(isOfGit ? "git" : "settings", message)]))
      } else
        parts.push(examineBase(opened.right, base), Effect.provide(examineTests(opened.right), ports(opened.right)))
      parts.push(
        home.environmentName === undefined && home.environmentNames.length > 1
          ? Effect.succeed([warning("roles", `Not examined. Give --env: ${home.environmentNames.join(", ")}.`)])
          : Effect.map(examineRoles(root, home), (roles) => [...examineSecrets(home), ...roles]),
        examineServer(config)
      )
    }
    const findings = (yield* Effect.all(parts, { concurrency: "unbounded" })).flat()
    return { findings, exitCode: findings.some(({ status }) => status === "problem") ? 2 : 0 }
  })
