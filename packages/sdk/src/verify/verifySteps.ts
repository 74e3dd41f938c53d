import { resolve } from "node:path"
import { placeOfStepFile, stepSuite } from "@vera/catalog"
import type { StepInput } from "@vera/catalog/steps"
import { ExitCode, type TestCase, TestCatalog, testId, usageError, VeraError } from "@vera/core"
import {
  type Checkout,
  type Home,
  loadWorkspace,
  nearestHome,
  openHome,
  previewHome,
  rootWithoutGit,
  type WorkspaceOptions
} from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { FileRunStore } from "../run/FileRunStore.ts"
import { LocalExecutor } from "../run/LocalExecutor.ts"
import { type RunOptions, type RunReport, runTests } from "../run/runTests.ts"
import { openStepCheckout } from "../steps/openStepCheckout.ts"
import { prepareSteps } from "../steps/prepareSteps.ts"
import type { Ports } from "../Vera.ts"
import { findTest, typedPath } from "./findTest.ts"
import { runUnrecorded } from "./runUnrecorded.ts"
import type { VerifyReport } from "./VerifyReport.ts"

export interface VerifyOptions extends Pick<RunOptions, "retries" | "onOutput" | "onEvent"> {
  /** Steps to run without saving them. A file is relative to `cwd`. Give this or `test`. */
  readonly steps?: StepInput | undefined
  /** The id, name or file of a saved step test. */
  readonly test?: string | undefined
  /** In place of the test's and the environment's. */
  readonly role?: string | undefined
  /** In place of the environment's. Its `start` command is then not run. */
  readonly baseUrl?: string | undefined
  /** What the run is called in the history. */
  readonly label?: string | undefined
  /** A server's project, which the history records. By default, the `projectId` of the settings. */
  readonly project?: string | undefined
}

/** A saved test with its home, or unsaved steps with the home that the user stands in. */
const choose = (
  root: string,
  cwd: string,
  homes: ReadonlyArray<Home>,
  given: VerifyOptions,
  env: WorkspaceOptions["env"]
) =>
  Effect.gen(function* () {
    const { steps } = given
    if (!steps === (given.test === undefined))
      return yield* usageError("Give either steps to run, with --steps, or a saved test, with --test.")
    const file = steps && "file" in steps ? typedPath(root, cwd, steps.file) : undefined
    const place = file?.startsWith("../") ? undefined : placeOfStepFile(file ?? "")
    const home = yield* openHome(root, place?.folder ?? nearestHome(root, cwd), env)
    if (steps && place?.kind !== "tests") {
      const input = "file" in steps ? { file: resolve(cwd, steps.file), name: steps.name ?? steps.file } : steps
      return { home, input, saved: undefined }
    }
    const all = [home, ...homes.filter((it) => it.folder !== home.folder)]
    const found = yield* findTest(root, file ? root : cwd, all, file ?? given.test ?? "")
    return { home: found.home, input: { file: found.test.file, name: found.test.file }, saved: found.test }
  })

const verdictOf = ({ results: [result], exitCode, exitReason }: RunReport) => {
  const name = `"${result?.name}"`
  if (exitCode === ExitCode.failed) return { exitCode: 1, exitReason: `${name} failed.` } as const
  if (result?.status === "skipped") return { exitCode: 2, exitReason: `${name} is skipped: ${result.message}` } as const
  if (result?.status === "error") {
    const what = result.run?.attempts.length ? "has no verdict" : "could not run"
    return { exitCode: 2, exitReason: `${name} ${what}: ${result.message}` } as const
  }
  if (exitCode !== ExitCode.clean) return { exitCode: 2, exitReason } as const
  return { exitCode: 0, exitReason: `${name} passed${result?.status === "flaky" ? " on a retry" : ""}.` } as const
}

/** Runs one step test, saved or not, and keeps its evidence. It needs neither git nor settings. */
export const verifySteps = (
  options: WorkspaceOptions,
  given: VerifyOptions,
  ports: (checkout: Checkout) => Layer.Layer<Ports>
): Effect.Effect<VerifyReport, VeraError> =>
  Effect.gen(function* () {
    const cwd = resolve(options.cwd ?? ".")
    const checkout = yield* openStepCheckout(options)
    const root = checkout?.root ?? rootWithoutGit(cwd)
    const { input, saved, ...chosen } = yield* choose(root, cwd, checkout?.homes ?? [], given, options.env)
    const home = yield* previewHome(chosen.home, { ...options, baseUrl: given.baseUrl }, cwd)
    const { environment } = home

    const source = input.name
    const id = saved?.id ?? testId("steps", source, [])
    const place = { root, cwd, home, envFiles: [...(checkout?.snapshot.ignored ?? [])] }
    const { retries, label, onOutput = () => {} } = given
    const prepared = yield* prepareSteps(place, new Map([[id, input]]), {
      role: given.role,
      retries,
      workers: 1,
      evidence: "always"
    })
    const loaded = prepared.loaded.get(id)
    if (!loaded) return yield* prepared.refused.get(id) ?? usageError("There are no steps to run.")
    const { name, role: own = environment.role } = loaded.test
    const test: TestCase = saved ?? {
      id,
      kind: "steps",
      file: source,
      titlePath: [name],
      line: 0,
      tags: [],
      projects: [""]
    }
    const suite = stepSuite(home, [test])
    const verification = {
      label,
      project: given.project ?? home.projectId,
      environment: home.environmentName,
      role: given.role ?? own ?? undefined
    }

    // As someone else or somewhere else, a test runs other code than its footprint must hold.
    const isRecorded =
      saved !== undefined && environment === chosen.home.environment && verification.role === (own ?? undefined)
    const report = yield* checkout
      ? loadWorkspace({ ...checkout, environment, homes: [home] }).pipe(
          Effect.flatMap((it) =>
            runTests(it, { tests: [id], changed: [], verifying: { prepared, verification, isRecorded } }, given)
          ),
          Effect.provideService(TestCatalog, { suites: () => Effect.succeed([suite]) }),
          Effect.provide(ports(checkout))
        )
      : Effect.provide(
          runUnrecorded({ root, suite, environment, onOutput }, test, prepared, verification),
          Layer.merge(LocalExecutor, FileRunStore(root))
        )
    const [result] = report.results
    if (!result || !report.app) return yield* new VeraError({ code: "run_failed", message: report.exitReason })
    const { baseUrl = "" } = environment
    const urls = report.app.urls.length > 0 || !baseUrl ? report.app.urls : [new URL(baseUrl).origin]
    return { ...result, ...verification, app: { ...report.app, urls }, warnings: report.warnings, ...verdictOf(report) }
  })
