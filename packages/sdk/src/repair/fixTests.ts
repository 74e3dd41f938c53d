import { statSync } from "node:fs"
import { join } from "node:path"
import { secretsOf } from "@vera/catalog"
import { isLoopback, type TestKind } from "@vera/core"
import { causeOf, isOpen, RepairStore } from "@vera/core/repair"
import type { Workspace } from "@vera/impact"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import { takeTurn } from "../run/takeTurn.ts"
import type { Team } from "../team/Team.ts"
import { currentProposals, decide, withStatus } from "./decide.ts"
import { FileRepairStore } from "./FileRepairStore.ts"
import { type FixOptions, type FixReport, toReport } from "./FixReport.ts"
import { lastFailures } from "./lastFailures.ts"
import { modelChooser } from "./modelChooser.ts"
import { type Draft, planProposals } from "./planProposals.ts"
import type { Repairer } from "./Repairer.ts"
import { stageDraft } from "./stageDraft.ts"

/** Each loads only when a test of its kind has failed. */
const repairers: Record<TestKind, () => Promise<Repairer>> = {
  steps: async () => (await import("./repairStepTests.ts")).repairStepTests,
  playwright: async () => (await import("./specs/repairSpecs.ts")).repairSpecs
}

/** Finds and proves repairs for the tests that last failed, and stages them. Only with `yes` does it edit a file. */
export const fixTests = (
  workspace: Workspace,
  options: FixOptions,
  team: Team | undefined,
  onProgress: (message: string) => void = () => {}
) =>
  Effect.gen(function* () {
    const { root, environment, snapshot } = workspace
    const store = yield* RepairStore
    yield* takeTurn(root, (text) => onProgress(text.trim()))
    const startedAtMs = Date.now()
    const earlier = yield* currentProposals(root)
    const last = yield* lastFailures(workspace, earlier, options.test)
    const askServer = team
      ? Effect.flatMap(
          Effect.promise(() => import("./approvedRepairs.ts")),
          (it) => it.approvedRepairs(team, workspace)
        )
      : Effect.succeed([])
    const approved = (yield* askServer).filter(({ test }) => last.isNamed(test))
    const failed = last.failed.filter(({ test }) => !approved.some((it) => it.test.id === test.id))
    const mayMutate = (baseUrl = "") => options.mutating === true || isLoopback(baseUrl)
    const setting = {
      workspace,
      team,
      mayMutate,
      choose: team && modelChooser(team),
      workers: options.workers,
      onProgress
    }
    const findings = yield* Effect.forEach(Object.values(Arr.groupBy(failed, ({ test }) => test.kind)), (some) =>
      Effect.flatMap(Effect.promise(repairers[some[0].test.kind]), (repair) => repair(some, setting))
    )
    const vetted =
      approved.length > 0
        ? yield* (yield* Effect.promise(() => import("./repairStepTests.ts"))).vetApproved(approved, setting)
        : []
    const { drafts, refusals } = planProposals([...vetted, ...findings.flat()], earlier)
    const seen = approved.flatMap((it) => it.changes)
    /** A person has agreed to each of its changes, and has read each of their flags. */
    const isApproved = ({ changes }: Draft) =>
      changes.every((change) => {
        const same = seen.filter((it) => causeOf(it) === causeOf(change))
        const read = same.flatMap(({ flags }) => flags.map((it) => it.message))
        return same.length > 0 && change.flags.every(({ message }) => read.includes(message))
      })

    const secrets = secretsOf({ root, environment, envFiles: [...snapshot.ignored] })
    const wasSaved = (file: string) =>
      (statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0) > startedAtMs
    const stage = (draft: Draft) =>
      Effect.gen(function* () {
        const status = isApproved(draft) ? "approved" : "staged"
        const saved = draft.files.find((file) => wasSaved(file))
        const proposal = saved ? undefined : yield* stageDraft(root, draft, status, (text) => secrets.mask(text))
        const message = saved ? `${saved} was edited during the proof. Run fix again.` : "Its file is not UTF-8 text."
        if (!proposal) refusals.push(...draft.tests.map((test) => ({ test, reason: "not-editable", message }) as const))
        return proposal ?? []
      })
    const staged = (yield* Effect.forEach(drafts, stage)).flat()
    // Today's app has not borne out what was staged for these tests before.
    for (const old of earlier) {
      const isRetried = old.tests.some(({ id }) => [...failed, ...approved].some(({ test }) => test.id === id))
      if (isOpen(old) && isRetried && !staged.some(({ id }) => id === old.id))
        yield* store.save(withStatus(old, "void", "a later proof"))
    }
    const proposals = yield* Effect.forEach(staged, (it) =>
      options.yes && (!it.needsPerson || it.status === "approved")
        ? decide(root, it.id, "apply", { by: "vera-agent fix --yes", isByPerson: false })
        : Effect.succeed(it)
    )
    if (approved.length > 0 && options.yes) yield* askServer
    const isUnused = !last.hasRuns && approved.length === 0
    const warnings = [
      ...(team?.takeWarnings() ?? []),
      ...last.elsewhere.map((name) => `Tests last failed in "${name}". For those, run vera-agent fix --env ${name}.`),
      ...(isUnused ? ["No test has run here yet. Run vera-agent test, and fix what fails."] : [])
    ]
    return { proposals: proposals.map(toReport), refusals, warnings } satisfies FixReport
  }).pipe(Effect.scoped, Effect.provide(FileRepairStore(workspace.root)))
