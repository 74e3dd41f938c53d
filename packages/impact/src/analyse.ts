import { realpathSync } from "node:fs"
import { posix, resolve } from "node:path"
import { repositoryPath } from "@vera/catalog"
import {
  type ChangeReport,
  ExitCode,
  gravest,
  type Reason,
  type Report,
  type TestCase,
  type Tree,
  VeraError,
  type Verdict
} from "@vera/core"
import { uniqueBy } from "@vera/core/plain"
import * as Effect from "effect/Effect"
import { comparableIn } from "./config/conditionsOf.ts"
import { projectFilter } from "./config/playwrightArgs.ts"
import { changesSince } from "./git/changesSince.ts"
import { headOf } from "./git/headOf.ts"
import { resolveBase } from "./git/resolveBase.ts"
import { impactFinder } from "./reach/impactOf.ts"
import { Project } from "./reach/Project.ts"
import type { Change } from "./reach/Sides.ts"
import { type JudgedChange, judgeRules } from "./rules/judgeRules.ts"
import { findLostSelectors, indexSelectors } from "./select/findLostSelectors.ts"
import { listTests } from "./select/listTests.ts"
import { selectTests } from "./select/selectTests.ts"
import type { Workspace } from "./Workspace.ts"

export interface AnalysisOptions {
  /** The diff runs from where this ref and `HEAD` part ways. By default, the default branch. */
  readonly base?: string | undefined
  /** In place of a diff: these files or folders count as changed throughout. Relative to `cwd`, or to the root. */
  readonly files?: ReadonlyArray<string> | undefined
  /** In place of a base: the diff runs from this earlier state of the working directory. */
  readonly since?: Tree | undefined
  /** Tests with one of these tags are always selected. */
  readonly alwaysRunTags?: ReadonlyArray<string> | undefined
  /** An uncovered rule is exit code 4. */
  readonly strict?: boolean | undefined
  /** Leaves out tests that are selected only for the state of their footprint: missing, stale or failed. */
  readonly onlyReached?: boolean | undefined
}

const namedChanges = ({ root, cwd, snapshot }: Workspace, names: ReadonlyArray<string>) =>
  Effect.forEach(names, (name) => {
    const known = [...new Set([...snapshot.files.keys(), ...snapshot.committed.keys(), ...snapshot.ignored])]
    const [paths] = [realpathSync.native(cwd), root]
      .map((folder) => repositoryPath(root, resolve(folder, name.replaceAll("\\", "/"))))
      .map((given) => known.filter((path) => path === given || path.startsWith(given && `${given}/`)))
      .filter((found) => found.length > 0)
    const wholly = (path: string): Change => {
      const after = snapshot.files.get(path) ?? snapshot.tree.dirty[path] ?? undefined
      return { path, before: after ?? snapshot.committed.get(path), after, isWhole: after !== undefined }
    }
    return paths
      ? Effect.succeed(paths.map(wholly))
      : new VeraError({
          code: "usage",
          message: `There is no file "${name}" in the repository. Check the path, and that git does not ignore it.`
        })
  }).pipe(Effect.map((lists) => uniqueBy(lists.flat(), (change) => change.path)))

/** A deleted and an added file are one renamed file when they have the same content, or the same name. */
const describeChanges = (judged: ReadonlyArray<JudgedChange>): Array<ChangeReport> => {
  const gravity: ReadonlyArray<ChangeReport["effect"]> = ["inert", "unreached", "mapped", "blind", "global"]
  const deleted = judged.filter(({ change }) => !change.after)
  const gone = new Map(
    deleted.flatMap((it) => [it.change.before, posix.basename(it.change.path)].map((key) => [key, it] as const))
  )
  const moved = new Set<JudgedChange>()
  const reports = judged.map(({ change: { path, before, after }, impact }): ChangeReport => {
    const source = before
      ? undefined
      : [after, posix.basename(path)].map((key) => gone.get(key)).find((it) => it && !moved.has(it))
    if (source) moved.add(source)
    const { effect, detail } =
      source && gravity.indexOf(source.impact.effect) > gravity.indexOf(impact.effect) ? source.impact : impact
    const status = source ? "renamed" : !before ? "added" : after ? "modified" : "deleted"
    const unreached = source || effect === "global" || effect === "blind" ? [] : impact.unreached
    return {
      path,
      status,
      ...(source && { oldPath: source.change.path }),
      effect,
      ...(detail && { detail }),
      unreached
    }
  })
  const oldPaths = new Set(Array.from(moved, (it) => it.change.path))
  return reports.filter((report) => !oldPaths.has(report.path))
}

/** A stray `.only` makes Playwright skip every other test without a word. */
export const focusVerdicts = ({ suites }: Pick<Workspace, "suites">): Array<Verdict> =>
  suites
    .flatMap((suite) => suite.tests.filter((test) => test.isFocused))
    .slice(0, 1)
    .map(({ file, line }) => ({
      exitCode: ExitCode.incomplete,
      exitReason: `${file}:${line} is marked .only, which hides the other tests. Remove it.`
    }))

export const loadProject = (workspace: Workspace) => Effect.promise(() => Project.load(workspace))

/**
 * Fills the cache for the checks that follow a run. They need the outlines of its uncommitted files, which git cannot
 * give back, and they start sooner with the indexes built.
 */
export const prepareChecks = (workspace: Workspace): Effect.Effect<void, VeraError> =>
  Effect.gen(function* () {
    const { snapshot } = workspace
    const [project, [edits = []]] = yield* Effect.all([
      loadProject(workspace),
      changesSince(snapshot, [{ commit: snapshot.tree.commit, dirty: {} }])
    ])
    yield* Effect.promise(() => Promise.all([indexSelectors(project), ...edits.map(impactFinder(project))]))
  })

/** Joins the changes with the footprints. It runs no test, and writes nothing but its own cache. */
export const analyse = (workspace: Workspace, options: AnalysisOptions): Effect.Effect<Report, VeraError> =>
  Effect.gen(function* () {
    const { snapshot, evidence } = workspace
    const base =
      options.files || options.since
        ? null
        : yield* resolveBase(workspace, snapshot.tree.commit, workspace.defaultBranch, options.base)
    const start = options.since ?? { commit: base?.commit ?? snapshot.tree.commit, dirty: {} }
    const trees = options.onlyReached ? [] : [...new Set(evidence.rows.map((row) => row.tree))]
    const [[diff = [], ...sinceTrees], project] = yield* Effect.all(
      [changesSince(snapshot, [start, ...trees]), loadProject(workspace)],
      { concurrency: 2 }
    )
    // An ignored env file is in no commit, so only a recorded tree can show that it changed.
    const changes = options.files
      ? yield* namedChanges(workspace, options.files)
      : diff.filter((it) => options.since || !snapshot.ignored.has(it.path))

    return yield* Effect.promise(async (): Promise<Report> => {
      const impactOf = impactFinder(project)
      const [judged, since] = await Promise.all([
        Promise.all(changes.map(async (change) => ({ change, impact: await impactOf(change) }))),
        Promise.all(
          trees.map(
            async (tree, index) =>
              [tree, sinceTrees[index] && (await Promise.all(sinceTrees[index].map(impactOf)))] as const
          )
        )
      ])
      const offering = judged.filter(({ impact }) => impact.effect !== "inert" && impact.effect !== "global")
      const selectors = await findLostSelectors(
        project,
        offering.map((it) => it.change)
      )
      const pinned = options.alwaysRunTags?.map((tag) => tag.replace(/^@/, "")) ?? []
      const unseen = new Set(project.stepInputs.unseenBy(snapshot))
      const extra = ({ id, tags, file, inputs = [] }: TestCase): Array<Reason> => [
        ...(options.onlyReached ? [] : [file, ...inputs])
          .filter((path) => unseen.has(path))
          .map((path) => ({ kind: "test" as const, path, detail: "git ignores it, so its changes cannot be seen" })),
        ...(selectors.reasons.get(id) ?? []),
        ...pinned
          .filter((tag) => tags.includes(tag))
          .map((tag) => ({ kind: "always-run" as const, detail: `tagged @${tag}` }))
      ]
      const tests = listTests(workspace.suites)
      const selection = selectTests({
        tests,
        evidence,
        impacts: judged.map((it) => it.impact),
        since: options.onlyReached ? undefined : new Map(since),
        extra,
        isWanted: projectFilter(workspace.playwrightArgs),
        isComparable: comparableIn(workspace)
      })
      const rules = await judgeRules(project, judged, tests, selection)
      const gaps = rules.filter((rule) => options.strict && rule.status === "uncovered").map((rule) => rule.id)
      const unusedTags = pinned.filter((tag) => ![...tests.values()].some(({ test }) => test.tags.includes(tag)))
      const selected = new Set(selection.tests.map((test) => test.id))
      const left = [...tests.keys()].filter((id) => !selected.has(id))
      return {
        base,
        head: headOf(snapshot),
        totalTests: tests.size,
        savedMs: Math.round(left.reduce((sum, id) => sum + (evidence.durationsMs().get(id) ?? 0), 0)),
        footprints: selection.footprints,
        changes: describeChanges(judged),
        tests: selection.tests,
        rules,
        lostSelectors: selectors.lost,
        results: [],
        warnings: [...workspace.warnings, ...unusedTags.map((tag) => `No test is tagged @${tag}.`)],
        ...gravest(
          {
            exitCode: ExitCode.clean,
            exitReason: `${selection.tests.length} of ${tests.size} tests selected; none was run.`
          },
          ...focusVerdicts(workspace),
          ...(gaps.length > 0
            ? [
                {
                  exitCode: ExitCode.gap,
                  exitReason: `No test protects these rules from the change: ${gaps.join(", ")}.`
                }
              ]
            : [])
        )
      }
    })
  })
