import type { Reason, Report, TestResult, Tree, VeraError } from "@vera/core"
import { analyse, changesSince, tryGit, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import type { Changes } from "./Case.ts"
import { type LostHook, readHookEdit } from "./readHookEdit.ts"

/** A selection names no more reasons than this for one test. */
const mostReasons = 8
const largestReadChars = 200_000
const appKinds = new Set<Reason["kind"]>(["code", "value", "style", "data", "file", "package", "route", "selector"])

/** Whether a script, page or style sheet of the app still names a hook that is gone. */
const isReliedOn = ({ root, evidence }: Workspace, { kind, value }: LostHook) => {
  const patterns =
    kind === "test id" ? ['"', "'", ""].flatMap((quote) => ["-e", `=${quote}${value}${quote}]`]) : ["-w", "-e", value]
  const isOfApp = (path: string) =>
    evidence.knows("browser", path) || evidence.knows("server", path) || /\.(css|scss|less|html?)$/.test(path)
  return Effect.map(
    tryGit(root, ["grep", "--untracked", "-lzIF", ...patterns]),
    ({ code, stdout }) => code > 1 || `${stdout}`.split("\0").some(isOfApp)
  )
}

/** For any test, what has changed for it since `tree`. `analysis` is that of the same diff, where there is one already. */
export const readChanges = (workspace: Workspace, tree: Tree, analysis?: Report) =>
  Effect.gen(function* () {
    const { snapshot, outlines, evidence, suites } = workspace
    const [files] = yield* changesSince(snapshot, [tree])
    if (!files) return undefined
    const { tests, changes, lostSelectors } =
      analysis ?? (yield* analyse(workspace, { since: tree, onlyReached: true }))
    const reasonsOf = new Map(tests.map(({ id, reasons }) => [id, reasons]))
    const rows = evidence.rows.filter(({ channels }) => channels.includes("browser"))
    const [recorded, recordedWhole] = [rows, rows.filter(({ status }) => status !== "failed")].map(
      (some) => new Set(some.map(({ test }) => test))
    )
    const ofTests = new Set(
      tests.flatMap(({ reasons }) => reasons.flatMap((it) => (it.kind === "test" ? it.path : [])))
    )
    const ofApp = changes.filter(
      ({ path, effect }) =>
        effect !== "inert" && (!ofTests.has(path) || evidence.knows("browser", path) || evidence.knows("server", path))
    )
    const touchesServer = ofApp.some(
      ({ path }) =>
        evidence.knows("server", path) || !(evidence.knows("browser", path) || /\.(css|scss|less)$/.test(path))
    )
    const attributes = suites.flatMap(({ projects }) => projects.map((it) => it.testIdAttribute))

    const editOf = yield* Effect.cachedFunction((path: string) =>
      Effect.gen(function* () {
        const { before, after } = files.find((it) => it.path === path) ?? {}
        const [old, now] = yield* Effect.promise(() =>
          Promise.all([before, after].map((hash) => hash && outlines.text(path, hash)))
        )
        if (!old || !now || old.length + now.length > largestReadChars) return { lost: [], isPure: false }
        const { lost, isPure } = readHookEdit(path, old, now, attributes)
        const isHarmless = isPure && !(yield* Effect.exists(lost, (hook) => isReliedOn(workspace, hook)))
        return { lost: lost.map((hook) => ({ ...hook, path })), isPure: isHarmless }
      })
    )

    return ({ id, status }: TestResult): Effect.Effect<Changes, VeraError> =>
      Effect.gen(function* () {
        const reasons = reasonsOf.get(id) ?? []
        const app = reasons.filter(({ kind }) => appKinds.has(kind))
        // A run that failed may have stopped short of where a flaky attempt fails.
        const hasFootprint = (status === "flaky" ? recordedWhole : recorded)?.has(id)
        const doubts = [
          ...(ofApp.length > 0 && !hasFootprint ? ["it had no footprint"] : []),
          ...(reasons.length >= mostReasons ? ["many changes reach it"] : []),
          ...reasons.flatMap(({ kind, detail }) =>
            kind === "needed" && detail.includes("series") ? `it ${detail}` : []
          )
        ]
        const edits = yield* Effect.forEach(new Set(app.flatMap(({ path }) => path ?? [])), editOf)
        const lostHooks = edits.flatMap(({ lost }) => lost)
        // A class that no rule of the project follows to its new name may be a framework's, such as `hidden`.
        const isOwn = ({ kind, value, renamedTo }: LostHook) =>
          kind !== "class" || lostHooks.some((it) => it.isInStyles && it.value === value && it.renamedTo === renamedTo)
        return {
          app,
          possible: [
            ...reasons.filter(({ kind }) => kind === "global" || kind === "blind"),
            ...doubts.map((detail) => ({ kind: "blind" as const, detail }))
          ],
          test: reasons.filter(({ kind }) => kind === "test"),
          touchesServer,
          lostSelectors,
          lostHooks: lostHooks.filter((hook) => !hook.isInStyles),
          isOnlyHooks: edits.length > 0 && edits.every(({ isPure }) => isPure) && lostHooks.every(isOwn)
        }
      })
  })
