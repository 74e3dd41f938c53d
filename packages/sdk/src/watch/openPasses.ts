import { type ErrorCode, type Executor, type Report, type Tree, VeraError } from "@vera/core"
import {
  type Checkout,
  changesSince,
  type FileChange,
  loadWorkspace,
  openCheckout,
  prepareChecks,
  readSnapshot,
  type Snapshot,
  type Workspace,
  type WorkspaceOptions
} from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Layer from "effect/Layer"
import type { Scope } from "effect/Scope"
import { runSelection } from "../check/checkChanges.ts"
import type { StepOptions } from "../steps/prepareSteps.ts"
import type { Ports } from "../Vera.ts"
import type { Authorship } from "./Authorship.ts"
import { type Baseline, owedAfter, owing, selectPass } from "./selectPass.ts"
import { standBy, standingExecutor } from "./standingExecutor.ts"
import type { WatchEvent } from "./WatchEvent.ts"

export interface PassOptions extends Pick<StepOptions, "workers" | "retries"> {
  /** Each pass covers the whole diff from where this ref and `HEAD` part ways. */
  readonly base?: string | undefined
  /** Tests with one of these tags are in every pass. */
  readonly tags?: ReadonlyArray<string> | undefined
  /** A pass that needs more tests than this runs none. By default, 50. */
  readonly max?: number | undefined
}

export type PortsOf = (
  checkout: Checkout,
  options: WorkspaceOptions,
  executor: Layer.Layer<Executor>
) => Layer.Layer<Ports>

interface Setting {
  readonly options: WorkspaceOptions
  readonly given: PassOptions
  readonly ports: PortsOf
  /** The watched folder: empty, or ending in a slash. */
  readonly folder: string
  readonly authorship: Authorship
  readonly emit: (event: WatchEvent) => void
}

interface Selected {
  readonly workspace: Workspace
  readonly report: Report
}

/** What a pass would do. Making one changes nothing, so it can be dropped. */
interface Plan {
  readonly checkout: Checkout
  readonly changed: ReadonlyArray<FileChange>
  /** Absent when nothing calls for a pass. */
  readonly selected?: Either.Either<Selected, VeraError>
}

interface Passes {
  readonly plan: Effect.Effect<Either.Either<Plan, VeraError>>
  readonly act: (planned: Either.Either<Plan, VeraError>) => Effect.Effect<void>
  /** How many tests are unproven at the start; undefined if the suite cannot be read. */
  readonly due: number | undefined
}

/** What the save of a spec or config can mend, so the watch starts in spite of it. */
const mendable: ReadonlyArray<ErrorCode> = ["playwright_config_invalid", "tests_unreadable", "no_tests"]

/** Files come and go while they are read, and no such mishap may end the watch. */
const attempt = <A, R>(effect: Effect.Effect<A, VeraError, R>) =>
  Effect.either(
    Effect.catchAllDefect(
      effect,
      (cause) => new VeraError({ code: "run_failed", message: `Vera failed: ${cause}`, cause })
    )
  )

/** Every test would fail on a file that was saved in mid-sentence. */
const unfinished = ({ changes }: Report, saved: ReadonlyArray<string>) => {
  const change = changes.find(({ path, detail }) => detail?.startsWith("it no longer parses") && saved.includes(path))
  return change && new VeraError({ code: "run_failed", message: `${change.path}: ${change.detail}.` })
}

/** The passes of one watch, and what they carry from each to the next. */
export const openPasses = ({
  options,
  given,
  ports,
  folder,
  authorship,
  emit
}: Setting): Effect.Effect<Passes, VeraError, Scope> =>
  Effect.gen(function* () {
    const { base, tags: alwaysRunTags, max = 50, workers, retries } = given
    const executor = yield* standingExecutor
    const withPorts = (checkout: Checkout) => Effect.provide(ports(checkout, options, executor.layer))
    const cleaned = (checkout: Checkout) => ({ ...checkout, snapshot: authorship.cleaned(checkout.snapshot) })
    const at = ({ tree, branch }: Snapshot, owed: Baseline["owed"]) => ({ tree, branch, atMs: Date.now(), owed })

    const first = cleaned(yield* openCheckout(options))
    let baseline: Baseline = at(first.snapshot, new Map())
    /** The working directory when it was last looked at. */
    let seen: Tree = baseline.tree
    /** The last pass gave no verdict, for a reason that may lie outside the repository. */
    let isOpen = false
    /** The settings could not be read at the last look, so even a save that only puts them back gets an answer. */
    let wasUnreadable = false

    const select = (checkout: Checkout) =>
      Effect.gen(function* () {
        const workspace = yield* loadWorkspace(checkout)
        return { workspace, report: yield* selectPass(workspace, baseline, { base, alwaysRunTags }) }
      }).pipe(withPorts(checkout), attempt)

    const changedIn = (snapshot: Snapshot) =>
      Effect.map(changesSince(snapshot, [seen]), ([changes = []]) =>
        changes.filter(({ path }) => path.startsWith(folder))
      )

    const plan = attempt(
      Effect.gen(function* () {
        const checkout = cleaned(yield* openCheckout(options))
        const changed = yield* changedIn(checkout.snapshot)
        const isCalledFor = changed.length > 0 || wasUnreadable || (isOpen && authorship.hasResaved(checkout.snapshot))
        return { checkout, changed, ...(isCalledFor && { selected: yield* select(checkout) }) } satisfies Plan
      })
    )

    const run = ({ workspace, report }: Selected) =>
      Effect.gen(function* () {
        const { snapshot } = workspace
        const startedAtMs = Date.now()
        const hasTests = report.tests.length > 0
        if (hasTests) authorship.noteRun(snapshot, Number.POSITIVE_INFINITY)
        const outcome = yield* runSelection(workspace, report, {
          workers,
          retries,
          onOutput: (text) => emit({ _tag: "Printed", text }),
          onEvent: (event) => emit({ _tag: "Progressed", event })
        }).pipe(withPorts(workspace), attempt)
        if (hasTests) authorship.noteRun(snapshot, Date.now())
        else yield* attempt(prepareChecks(workspace))
        baseline = at(snapshot, Either.match(outcome, { onLeft: () => owing(report.tests), onRight: owedAfter }))
        const finished = yield* outcome
        isOpen = [...baseline.owed.values()].some(({ kind }) => kind !== "failed")
        const during = yield* changedIn(authorship.cleaned(yield* readSnapshot(snapshot.root)))
        const isOvertaken = during.some(({ path }) => authorship.isProbablySave(path))
        emit({ _tag: "Finished", report: finished, durationMs: Date.now() - startedAtMs, isOvertaken })
      })

    const follow = (planned: Plan): Effect.Effect<void, VeraError> =>
      Effect.gen(function* () {
        let { checkout, changed, selected } = planned
        const isRetry = changed.length === 0 && selected !== undefined
        const held =
          selected?._tag === "Right" ? authorship.holdOutput(selected.right.workspace, selected.right.report) : []
        if (held.length > 0) {
          checkout = cleaned(checkout)
          selected = yield* select(checkout)
        }
        seen = checkout.snapshot.tree
        const { saved, muted } = authorship.judge(changed)
        if (held.length + muted.length > 0) emit({ _tag: "Muted", paths: [...held, ...muted] })
        if (!selected || (saved.length === 0 && !isRetry)) return

        isOpen = true
        const { workspace, report } = yield* selected
        const error = unfinished(report, saved)
        if (error) return yield* error
        if (report.tests.length > max) {
          // The way out is a run in another terminal, whose web server needs the port.
          yield* executor.standDown
          return emit({ _tag: "Refused", saved, report, max })
        }
        emit({ _tag: "Selected", saved, report })
        yield* run({ workspace, report })
      })

    const act = (planned: Either.Either<Plan, VeraError>) =>
      Effect.map(attempt(Effect.flatMap(planned, follow)), (outcome) => {
        wasUnreadable = Either.isLeft(planned)
        if (Either.isRight(outcome)) return
        isOpen = true
        emit({ _tag: "Broken", error: outcome.left })
      })

    const initial = yield* select(first)
    if (Either.isLeft(initial)) {
      if (!mendable.includes(initial.left.code)) return yield* initial.left
      emit({ _tag: "Broken", error: initial.left })
      return { plan, act, due: undefined }
    }
    const { workspace, report } = initial.right
    yield* attempt(prepareChecks(workspace))
    if (report.tests.length <= max) yield* standBy(workspace).pipe(withPorts(workspace), attempt)
    const due = report.tests.filter(({ reasons }) => reasons.some(({ kind }) => !/always-run|needed/.test(kind))).length
    isOpen = due > 0
    return { plan, act, due }
  })
