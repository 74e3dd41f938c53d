import { statSync } from "node:fs"
import { join } from "node:path"
import { secretsOf } from "@vera/catalog"
import { isLoopback, RunStore, type TestKind, type TestResult, testName, VeraError } from "@vera/core"
import { type Proposal, RepairStore } from "@vera/core/repair"
import { listTests, type Workspace } from "@vera/impact"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { takeTurn } from "../run/takeTurn.ts"
import { currentProposals, decide, withStatus } from "./decide.ts"
import { FileRepairStore } from "./FileRepairStore.ts"
import { type FixOptions, type FixReport, toReport } from "./FixReport.ts"
import { type Draft, planProposals } from "./planProposals.ts"
import type { Failed, Repairer } from "./Repairer.ts"
import { stageDraft } from "./stageDraft.ts"

const mostRuns = 50

/** Each loads only when a test of its kind has failed. */
const repairers: Record<TestKind, () => Promise<Repairer>> = {
  steps: async () => (await import("./repairStepTests.ts")).repairStepTests,
  playwright: async () => (await import("./specs/repairSpecs.ts")).repairSpecs
}

/** The tests whose last verdict is a failure that no repair has answered since. */
const lastFailures = (workspace: Workspace, proposals: ReadonlyArray<Proposal>, filter: string | undefined) =>
  Effect.gen(function* () {
    const runs = yield* Effect.flatMap(RunStore, (store) => store.recent(mostRuns))
    const last = new Map<string, { result: TestResult; atMs: number }>()
    for (const { results, startedAtMs: atMs } of runs)
      for (const result of results)
        if (!last.has(result.id) && result.status !== "cancelled") last.set(result.id, { result, atMs })
    const tests = Array.from(listTests(workspace.suites).values(), ({ test }) => test).filter(
      (test) =>
        filter === undefined ||
        test.id === filter ||
        `${test.file}\n${testName(test)}`.toLowerCase().includes(filter.toLowerCase())
    )
    if (filter !== undefined && tests.length === 0)
      return yield* new VeraError({ code: "test_not_found", message: `No test's name or file holds "${filter}".` })
    const failed = tests.flatMap((test): Failed | [] => {
      const { result, atMs = 0 } = last.get(test.id) ?? {}
      const isRepaired = proposals.some(
        ({ status, tests, audit }) =>
          status === "applied" && (audit.at(-1)?.atMs ?? 0) > atMs && tests.some(({ id }) => id === test.id)
      )
      const hasFailed = result?.status === "failed" || /^(role_expired|login_failed)$/.test(result?.run?.code ?? "")
      return result && hasFailed && !isRepaired ? { test, result } : []
    })
    return { failed, hasRuns: runs.length > 0 }
  })

/** Finds and proves repairs for the tests that last failed, and stages them. Only with `yes` does it edit a file. */
export const fixTests = (workspace: Workspace, options: FixOptions, onProgress: (message: string) => void = () => {}) =>
  Effect.gen(function* () {
    const { root, environment, snapshot } = workspace
    const store = yield* RepairStore
    yield* takeTurn(root, (text) => onProgress(text.trim()))
    const startedAtMs = Date.now()
    const earlier = yield* currentProposals(root)
    const { failed, hasRuns } = yield* lastFailures(workspace, earlier, options.test)
    const mayMutate = (baseUrl = "") => options.mutating === true || isLoopback(baseUrl)
    const setting = { workspace, mayMutate, workers: options.workers, onProgress }
    const findings = yield* Effect.forEach(Object.values(Arr.groupBy(failed, ({ test }) => test.kind)), (own) =>
      Effect.flatMap(Effect.promise(repairers[own[0].test.kind]), (repair) => repair(own, setting))
    )
    const { drafts, refusals } = planProposals(findings.flat(), earlier)

    const secrets = secretsOf({ root, environment, envFiles: [...snapshot.ignored] })
    const wasSaved = (file: string) =>
      (statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0) > startedAtMs
    const stage = (draft: Draft) =>
      Effect.gen(function* () {
        const saved = draft.files.find((file) => wasSaved(file))
        const proposal = saved ? undefined : yield* stageDraft(root, draft, (text) => secrets.mask(text))
        const message = saved ? `${saved} was edited during the proof. Run fix again.` : "Its file is not UTF-8 text."
        if (!proposal) refusals.push(...draft.tests.map((test) => ({ test, reason: "not-editable", message }) as const))
        return proposal ?? []
      })
    const staged = (yield* Effect.forEach(drafts, stage)).flat()
    // Today's app has not borne out what was staged for these tests before.
    for (const old of earlier) {
      const isRetried = old.tests.some(({ id }) => failed.some(({ test }) => test.id === id))
      if (old.status === "staged" && isRetried && !staged.some(({ id }) => id === old.id))
        yield* store.save(withStatus(old, "void", "a later proof"))
    }
    const proposals = yield* Effect.forEach(staged, (it) =>
      options.yes && !it.needsPerson
        ? decide(root, it.id, "apply", { by: "vera-agent fix --yes", isByPerson: false })
        : Effect.succeed(it)
    )
    const warnings = hasRuns ? [] : ["No test has run here yet. Run vera-agent test, and fix what fails."]
    return { proposals: proposals.map(toReport), refusals, warnings } satisfies FixReport
  }).pipe(Effect.scoped, Effect.provide(FileRepairStore(workspace.root)))
