import { resolve } from "node:path"
import { stepFolder } from "@vera/catalog"
import {
  ExitCode,
  FootprintStore,
  type Head,
  isSameHead,
  type Report,
  RunStore,
  type TestResult,
  VeraError,
  variantKey
} from "@vera/core"
import { uniqueBy } from "@vera/core/plain"
import { analyse, Evidence, headOf, listTests, projectFilter, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import type { ReleaseFacts, ServerEvidence } from "../api/groups/releases.ts"
import { testSuite } from "../check/testSuite.ts"
import { readReports } from "../report/readReports.ts"
import { isOfUnknownCode } from "../run/isOfUnknownCode.ts"
import { readQuarantine } from "../run/quarantine.ts"
import type { RunOptions } from "../run/runTests.ts"
import { joinEvidence } from "./joinEvidence.ts"
import { judgeRelease } from "./judgeRelease.ts"

export interface ReleaseOptions extends RunOptions {
  /** The last release. */
  readonly base: string
  /** Runs the whole suite first. */
  readonly run?: boolean | undefined
  /** Files or folders of what `test --json` and `check --json` printed in other jobs. */
  readonly results?: ReadonlyArray<string> | undefined
}

const mostRuns = 50

type Witness = Pick<Report, "doubt" | "app" | "environment" | "startedAtMs"> & {
  readonly results: ReadonlyArray<TestResult>
}

/** Takes what the checkout knows, and gives what the server does. */
export type ReleaseServer = (head: Head, facts: ReleaseFacts) => Effect.Effect<ServerEvidence, VeraError>

/** A run in doubt, such as one against a stale build, can show a failure but not a pass. */
const outcomesOf = ({ doubt, app, environment, results, startedAtMs: atMs = 0 }: Witness): ReleaseFacts["outcomes"] =>
  results.flatMap(({ id, variants }) =>
    variants.flatMap(({ status, ...variant }) =>
      (doubt || isOfUnknownCode(app)) && status !== "failed"
        ? []
        : { test: id, variant: variantKey(variant), environment, status, atMs }
    )
  )

/** Gathers the evidence on the commit that is checked out, and judges it. */
export const checkRelease = (workspace: Workspace, options: ReleaseOptions, server: ReleaseServer | undefined) =>
  Effect.gen(function* () {
    const { settings, snapshot, cwd, homes, environmentName } = workspace
    if (workspace.isNarrowed)
      return yield* new VeraError({
        code: "usage",
        message:
          'A release is judged on every suite. Leave out --config, or name the suites in "playwright.configs" of .vera/config.json.'
      })
    const head = headOf(snapshot)
    const { reports, faults } = readReports((options.results ?? []).map((path) => resolve(cwd, path)))
    if (faults[0]) return yield* new VeraError({ code: "run_failed", message: faults[0].exitReason })
    let impact = yield* analyse(workspace, { base: options.base })
    if (impact.exitCode === ExitCode.incomplete)
      return yield* new VeraError({ code: "run_failed", message: impact.exitReason })
    if (options.run && !head.edits) {
      yield* testSuite(workspace, options)
      const { layers } = yield* Effect.flatMap(FootprintStore, (store) => store.load)
      impact = yield* analyse({ ...workspace, evidence: new Evidence(layers) }, { base: options.base })
    }
    const runs = yield* Effect.flatMap(RunStore, (store) => store.recent(mostRuns))
    const witnesses = [
      ...runs.flatMap(({ commit, edits, verification, ...run }) =>
        commit && !verification ? { ...run, head: { commit, edits } } : []
      ),
      ...reports
    ]
      .filter((it) => isSameHead(it.head, head))
      // No pass could ever answer a failure of another environment's unknown build.
      .filter((it) => it.environment === environmentName || !isOfUnknownCode(it.app))

    const listed = [...listTests(workspace.suites).values()]
    const { entries } = readQuarantine(
      settings.quarantine,
      listed.map((it) => it.test),
      Date.now()
    )
    // The settings say which tests make the suite. The caller's --project may spare a test some browsers, but not all.
    const [isInSuite, isAsked] = [
      projectFilter(settings.config.playwright?.args ?? []),
      projectFilter(workspace.playwrightArgs)
    ]
    const tests = listed.flatMap(({ test, variants }) => {
      const [asked = [], inSuite = []] = [isAsked, isInSuite].map((fits) =>
        variants.filter((it) => test.kind === "steps" || fits(it.project)).map(variantKey)
      )
      const wanted = asked.length > 0 ? asked : inSuite
      const entry = entries.get(test.id)
      const quarantineEnds = entry && `${entry.expires}T23:59:59.999Z`
      // A server files a step test's run under the environment of the test's own folder.
      const ofHome = homes.filter(({ folder }) => test.file.startsWith(`${stepFolder(folder, "tests")}/`))
      const environments = uniqueBy([workspace, ...ofHome].map((it) => it.environmentName ?? ""))
      return wanted.length > 0 ? { id: test.id, variants: wanted, environments, quarantineEnds } : []
    })
    // Without footprints, every change would look as if no test reached it, or as if all did.
    const isMapped = (impact.footprints?.missing ?? 0) < impact.totalTests
    const { base, changes, rules } = impact
    const facts: ReleaseFacts = {
      environment: environmentName,
      tests,
      outcomes: witnesses.flatMap(outcomesOf),
      impact: isMapped ? { base, changes, rules } : undefined,
      limits: settings.config.release ?? {}
    }
    const shared = server ? yield* Effect.merge(server(head, facts)) : null
    return judgeRelease(joinEvidence(head, facts, shared, Date.now()), facts.limits)
  })
