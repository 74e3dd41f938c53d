import { randomUUID } from "node:crypto"
import { isDeepStrictEqual } from "node:util"
import { type Executor, ExitCode, type Report, VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import { focusVerdicts, headOf, isScript, listTests, type Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import { mergeApps } from "../report/mergeApps.ts"
import { isOfUnknownCode } from "../run/isOfUnknownCode.ts"
import { foundNoApp, judgeResults } from "../run/judgeResults.ts"
import { readQuarantine } from "../run/quarantine.ts"
import { defaultTimeoutMs, type RunOptions, type RunPlan, type RunReport, type runTests } from "../run/runTests.ts"
import { insist } from "./ask.ts"
import { buildOf } from "./buildOf.ts"
import { followSuiteRun } from "./followSuiteRun.ts"
import { planServerRun, type ServerPart } from "./planServerRun.ts"
import { sightApp } from "./sightApp.ts"
import type { Team } from "./Team.ts"

/** The app's changed files that these tests are to vouch for. A test with no footprint may reach any. */
const changesFor = ({ snapshot, suites }: Workspace, selection: Report, { tests }: ServerPart) => {
  const ids = new Set(tests.map((it) => it.testKey))
  const reasons = selection.tests.flatMap((test) => (ids.has(test.id) ? test.reasons : []))
  const specs = new Set(suites.flatMap((suite) => [suite.config, ...suite.tests.map((test) => test.file)]))
  const isBlind = reasons.some(({ kind }) => kind === "no-footprint")
  const paths = [
    ...reasons.flatMap(({ kind, path }) => (kind === "test" ? [] : (path ?? []))),
    ...(isBlind ? selection.changes.flatMap(({ path, effect }) => (effect === "inert" ? [] : path)) : [])
  ]
  const isCode = (path: string) => snapshot.files.has(path) && (snapshot.committed.has(path) || isScript(path))
  return [...new Set(paths)].filter((path) => isCode(path) && !specs.has(path) && !/(^|\/)\.vera\//.test(path))
}

const runPart = (workspace: Workspace, selection: Report, part: ServerPart, options: RunOptions, endsAtMs: number) =>
  Effect.gen(function* () {
    const { link, remote, environment, suite } = part
    const changed = changesFor(workspace, selection, part)
    const app = yield* sightApp(workspace, part, changed)
    // The server reuses a role's session, so a change could break the login and fail no test.
    const isChanged = (file: string) => changed.length > 0 || selection.changes.some(({ path }) => path === file)
    const logins = [...part.logins.values()].flatMap((login) => (login && isChanged(login.file) ? login : []))
    const untested = [...part.logins].flatMap(([role, login]) => (!login && changed.length > 0 ? role : []))
    const warnings = untested.map(
      (role) =>
        `The server may reuse the session of "${role}", and so leave its login untested. Keep the login in .vera/roles, and it runs too.`
    )
    if (part.tests.length === 0) return { results: part.refused, app, problems: [], warnings }

    const ownIfOther = <A>(own: A, theirs: unknown) => (isDeepStrictEqual(own, theirs) ? undefined : own)
    const build = buildOf(workspace)
    const request = link.client.suiteRuns.start({
      projectId: link.projectId,
      name: "vera-agent check",
      tests: [...logins, ...part.tests],
      environment: remote.id,
      isOnServer: true,
      baseUrl: ownIfOther(environment.baseUrl, remote.settings.baseUrl),
      variables: ownIfOther(environment.variables, remote.settings.variables ?? {}),
      retries: options.retries,
      evidence: options.evidence,
      // Results from another build must not pass for this commit's.
      ...(app.build === "stale" || isOfUnknownCode(app) ? { branch: build.branch, isDirty: true } : build),
      idempotencyKey: randomUUID()
    })
    const queued = yield* insist(request, 5000)
    options.onOutput?.(`Running ${count(queued.counts.total, "step test")} on the server: ${queued.url}\n`)
    const followed = yield* followSuiteRun(
      link,
      queued,
      Math.max(1000, Math.ceil((endsAtMs - Date.now()) / 1000) * 1000)
    )
    const reached = followed.results.filter(({ status }) => status === "passed" || status === "flaky").length
    if (foundNoApp(reached, followed.results))
      return yield* new VeraError({
        code: "app_did_not_start",
        message: `For the server, nothing answers at ${followed.urls.join(", ") || "the tests' URLs"}. Start the app where it can reach it.`
      })
    const results = followed.results.map((it) => ({
      ...it,
      variants: it.variants.map((variant) => ({ ...variant, suite: suite.config }))
    }))
    const lost = queued.counts.total > results.length ? ["The server gave no result for some tests."] : []
    return {
      results: [...part.refused, ...results],
      app,
      problems: [...followed.problems, ...lost],
      warnings
    }
  })

const withWayOut = ({ code, message }: VeraError) =>
  new VeraError({ code, message: `${message}\nTo run the step tests on this machine instead, add --local.` })

/** Runs the selected step tests on the server, then the rest through `runHere`, and gives one verdict. */
export const runOnServer = <R>(
  team: Team,
  workspace: Workspace,
  plan: RunPlan & { readonly tests: ReadonlyArray<string>; readonly selection: Report },
  options: RunOptions,
  runHere: (...args: Parameters<typeof runTests>) => Effect.Effect<RunReport, VeraError, R>
): Effect.Effect<RunReport, VeraError, R | Executor> =>
  Effect.gen(function* () {
    const startedAtMs = Date.now()
    const endsAtMs = startedAtMs + (options.timeoutMs ?? defaultTimeoutMs)
    const { parts, notes } = yield* Effect.mapError(planServerRun(team, workspace, plan.tests), withWayOut)
    for (const note of notes) options.onOutput?.(`${note}\n`)
    if (parts.length === 0) return yield* runHere(workspace, plan, options)
    const there = yield* Effect.mapError(
      Effect.forEach(parts, (part) => runPart(workspace, plan.selection, part, options, endsAtMs)),
      withWayOut
    )
    const all = Array.from(listTests(workspace.suites).values(), (it) => it.test)
    const quarantine = readQuarantine(workspace.settings.quarantine, all, startedAtMs)
    const remote = there.flatMap((it) =>
      it.results.map((result) => ({ quarantine: quarantine.entries.get(result.id), ...result }))
    )
    const isDone = new Set(
      parts.flatMap((it) => [...it.tests.map((test) => test.testKey), ...it.refused.map(({ id }) => id)])
    )
    const rest = plan.tests.filter((id) => !isDone.has(id))
    const timeoutMs = Math.max(1000, endsAtMs - Date.now())
    const ran =
      rest.length > 0
        ? yield* Effect.either(runHere(workspace, { ...plan, tests: rest }, { ...options, timeoutMs }))
        : undefined
    const here = ran?._tag === "Right" ? ran.right : undefined

    const { app, doubt } = mergeApps([...there.map((it) => it.app), ...(here?.app ? [here.app] : [])])
    const doubts = [...(app?.build === "stale" ? [app.detail] : []), ...(here?.doubt ? [here.doubt] : [])]
    const results = [...remote, ...(here?.results ?? [])]
    const verdict = judgeResults(results, [
      ...focusVerdicts(workspace).map((it) => it.exitReason),
      ...there.flatMap((it) => it.problems),
      // What the server found matters more than the reason that the rest could not run.
      ...(ran?._tag === "Left" ? [ran.left.message] : here?.exitCode === ExitCode.incomplete ? [here.exitReason] : []),
      ...doubts
    ])
    const flaky = remote.filter(({ status }) => status === "flaky").length
    return {
      head: headOf(workspace.snapshot),
      startedAtMs,
      doubt: doubts[0] ?? doubt,
      results,
      app,
      recorded: here?.recorded,
      warnings: [
        ...there.flatMap((it) => it.warnings),
        ...(flaky > 0 ? [`${count(flaky, "test")} passed on the server only on a retry.`] : []),
        ...(here?.warnings ?? quarantine.warnings)
      ],
      ...verdict
    }
  })
