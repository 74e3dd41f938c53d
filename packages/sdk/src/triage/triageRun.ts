import type { Symptoms, Triage } from "@vera/core"
import { dropWhile } from "effect/Array"
import type { RunDetail } from "../api/runs/Run.ts"
import { tellingAttempt } from "../report/describeFailure.ts"
import { type Changes, unknownChanges } from "./Case.ts"
import { type Ended, judgeByPattern } from "./judgeByPattern.ts"
import { judgeCase } from "./judgeCase.ts"
import { failureMark, marksOf, newSymptoms, type Told } from "./marks.ts"
import { readFailure } from "./readFailure.ts"

export type KnownRun = Pick<RunDetail, "status" | "commit" | "branch" | "isDirty" | "baseUrl" | "work" | "result">

/** The runs of one test in one environment around the one that is judged. */
export interface RunHistory {
  readonly defaultBranch: string
  /** Newest first. */
  readonly earlier: ReadonlyArray<KnownRun>
  readonly later: ReadonlyArray<KnownRun>
  /** It may be older than all of `earlier`. */
  readonly lastPass: KnownRun | undefined
}

const toldOf = ({ result }: KnownRun): Told => ({
  message: result?.message,
  run: result?.kind === "steps" ? result : undefined
})

const symptomsOf = ({ result }: KnownRun): Symptoms =>
  (result?.kind === "playwright" ? result.symptoms : tellingAttempt(result?.attempts)?.failure) ?? {
    pageErrors: [],
    failedRequests: []
  }

const stepsOf = ({ work }: KnownRun) =>
  work?.kind === "steps" ? JSON.stringify([work.job.test, work.job.role, work.job.variables]) : undefined

const isSameApp = (one: KnownRun, other: KnownRun) =>
  one.commit !== null && one.commit === other.commit && one.baseUrl === other.baseUrl && !one.isDirty && !other.isDirty

const isSameCode = (one: KnownRun, other: KnownRun) => isSameApp(one, other) && stepsOf(one) === stepsOf(other)

/** A server has no diff, so the app is unchanged only on the same commit. */
const changesSince = (pass: KnownRun | undefined, run: KnownRun): Changes => {
  if (!pass) return unknownChanges("it has no passing run to compare with")
  const [before, now] = [stepsOf(pass), stepsOf(run)]
  const test = before && now && before !== now ? [{ kind: "test", detail: "its steps changed" } as const] : []
  const why =
    pass.commit && run.commit && pass.commit !== run.commit
      ? `it passed at ${pass.commit.slice(0, 7)}, and this is ${run.commit.slice(0, 7)}`
      : "the app may have changed since it passed"
  return { ...unknownChanges(why), ...(isSameApp(pass, run) && { possible: [], touchesServer: false }), test }
}

/** Labels a failed or flaky run of a server from its test's history, by the rules that label a local one. */
export const triageRun = (run: KnownRun, { defaultBranch, earlier, later, lastPass }: RunHistory): Triage => {
  const isOnBase = (it: KnownRun) => !it.isDirty && (it.branch ?? defaultBranch) === defaultBranch
  const mark = failureMark(toldOf(run))
  const base = isOnBase(run) ? undefined : earlier.find(isOnBase)
  const marksOfBase = base && base.status !== "passed" ? marksOf(symptomsOf(base), toldOf(base)) : []
  const origin = URL.parse(run.baseUrl ?? "")?.origin
  const seen = newSymptoms(symptomsOf(run), origin ? [origin] : [], (it) => marksOfBase.includes(it))
  // A pass keeps no symptoms, so a blocked tracker would pass for an outage.
  const ownRequests = seen.failedRequests.filter(({ url }) => url.startsWith("/"))
  const recent = changesSince(lastPass, run)
  const here = earlier.filter((it) => isSameCode(it, run))
  const beforeAPass = dropWhile(here, ({ status }) => status === "failed")
  const failure = readFailure(toldOf(run))
  const judged = judgeCase({
    passedOnRetry: run.status === "flaky",
    failure,
    newSymptoms: { ...seen, failedRequests: ownRequests },
    recent,
    sinceBase: isOnBase(run) ? recent : unknownChanges(`it is not the code of ${defaultBranch}`),
    onBase: base?.commit
      ? { commit: base.commit, status: base.status, isSameFailure: marksOfBase.includes(mark) }
      : undefined,
    hasRecovered:
      later.some((it) => it.status !== "failed" && isSameCode(it, run)) ||
      beforeAPass.some((it) => it.status !== "passed" && failureMark(toldOf(it)) === mark),
    hasPassed: lastPass !== undefined,
    isBuildStale: false
  })
  const isOfSame = (it: KnownRun) => isOnBase(it) && it.baseUrl === run.baseUrl && stepsOf(it) === stepsOf(run)
  const endingOf = (it: KnownRun): Ended => {
    if (it.status === "passed") return "passed"
    if (failureMark(toldOf(it)) !== mark) return "other"
    return it.status === "flaky" ? "flaky alike" : "alike"
  }
  // An outage also fails a test again and again, and an upload does not say whether its test was edited.
  const isPlain = !failure.networkError && !failure.breakdown && !failure.status && ownRequests.length === 0
  const byPattern =
    judged.label === "unknown" && recent.possible.length > 0 && isPlain && isOnBase(run) && stepsOf(run) !== undefined
      ? judgeByPattern({
          passedOnRetry: run.status === "flaky",
          attempts: run.result?.attempts.length ?? 1,
          isLost: failure.isLost,
          earlier: earlier.filter(isOfSame).map(endingOf),
          later: later.filter(isOfSame).map(endingOf),
          hasPassed: lastPass !== undefined && isOfSame(lastPass)
        })
      : undefined
  const evidence = [...judged.evidence, ...recent.test.map(() => "Its steps have changed since it passed")]
  return { ...judged, ...byPattern, evidence }
}
