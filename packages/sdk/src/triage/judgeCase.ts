import type { Reason, Triage } from "@vera/core"
import { firstFew } from "@vera/core/plain"
import { describeRequest } from "../report/describeFailure.ts"
import { oneLine } from "../report/printable.ts"
import type { Case, Changes } from "./Case.ts"

type Finding = readonly [label: Triage["label"], cause: string, ...evidence: Array<string>]
type Rule = (it: Case) => Finding | undefined

const mayReachApp = ({ app, possible }: Changes) => app.length + possible.length > 0
const isAppUnchanged = ({ recent, sinceBase }: Case) => !mayReachApp(recent) && !mayReachApp(sinceBase)
const isTestUnchanged = ({ recent, sinceBase }: Case) => recent.test.length + sinceBase.test.length === 0

const filesOf = (reasons: ReadonlyArray<Reason>) =>
  firstFew([...new Set(reasons.flatMap(({ path }) => path ?? []))].sort())

const isOutage = (outcome: string) => /^(429|50[234])$|^net::/.test(outcome)

/** The first sign that the app's own code gave way. */
const crashOf = ({ newSymptoms: { pageErrors, failedRequests }, failure }: Case) => {
  const request = failedRequests.find(({ url, outcome }) => url.startsWith("/") && /^5\d\d$/.test(outcome))
  if (request) return `${request.method} ${request.url} answers ${request.outcome}`
  if (failure.status) return `The server answers ${failure.status} to: ${failure.step}`
  return pageErrors[0] && `The page throws ${pageErrors[0]}`
}

/** Whether a locator has the value as a whole name, or with `isPrefix` as the start of one. */
const names = (locator: string, value: string, isPrefix = false) =>
  locator
    .split(value)
    .some((part, at, all) => at > 0 && /["'`=/#.]$/.test(all[at - 1] ?? "") && (isPrefix || !/^[\w-]/.test(part)))

const staleBuild: Rule = ({ isBuildStale }) =>
  isBuildStale ? ["environment", "The app that was tested does not hold the code of the working tree"] : undefined

const outage: Rule = (it) => {
  const { failure, newSymptoms, recent, sinceBase } = it
  if (failure.breakdown && isAppUnchanged(it))
    return ["environment", `The browser or machine gave out: ${failure.breakdown}`]
  const request = newSymptoms.failedRequests.find(({ outcome }) => isOutage(outcome))
  const outcome = failure.networkError ?? request?.outcome ?? failure.status
  if (!outcome || !(failure.networkError || isOutage(outcome))) return undefined
  const other = failure.networkError ? undefined : URL.parse(request?.url ?? "")?.host
  const cause = `${other ?? "The app's server"} ${/^\d/.test(outcome) ? "answers" : "cannot be reached:"} ${outcome}`
  const touchesServer = recent.touchesServer || sinceBase.touchesServer
  // Changed code may have stopped the server in another test, asked at a wrong address, or asked too often.
  const isPastBrowser =
    /^50\d$|REFUSED/.test(outcome) || (request?.method === "GET" && /RESET|EMPTY_RESP/.test(outcome))
  const isBlameless = other ? isAppUnchanged(it) : !touchesServer && (isAppUnchanged(it) || isPastBrowser)
  if (isBlameless && recent.test.length === 0) return ["environment", cause, "Nothing that changed runs there"]
  if (!other && /^5/.test(outcome) && touchesServer && recent.app.length > 0) return undefined
  return ["unknown", cause, "The change may be the reason"]
}

const failedOnBase: Rule = (it) => {
  const { onBase, passedOnRetry } = it
  if (onBase?.status !== "failed" || passedOnRetry || it.hasRecovered) return undefined
  const where = `It failed at ${onBase.commit.slice(0, 7)}`
  const hasCrashed = it.newSymptoms.pageErrors.length > 0 || (crashOf(it) !== undefined && !it.failure.status)
  if (onBase.isSameFailure && !hasCrashed) return ["already-failing", "It fails in the same way on the base", where]
  if (hasCrashed && mayReachApp(it.recent)) return undefined
  return ["unknown", "It fails on the base too, but in another way", where]
}

const mistake: Rule = (it) =>
  it.failure.mistake && it.recent.test.length > 0 && !mayReachApp(it.recent) && !crashOf(it)
    ? ["test-bug", `The test's own code fails: ${it.failure.mistake}`]
    : undefined

const crash: Rule = (it) => {
  const cause = crashOf(it)
  if (!cause) return undefined
  return isAppUnchanged(it) ? ["unknown", cause, "No change reaches this test"] : ["app-bug", cause]
}

const intermittent: Rule = (it) => {
  if (!it.passedOnRetry && !it.hasRecovered) return undefined
  const how = it.passedOnRetry ? "It passed on a retry" : "It has failed in this way and then passed, on this same code"
  if (it.onBase?.status === "flaky" && it.onBase.isSameFailure && it.passedOnRetry)
    return ["flake", "It is flaky in the same way on the base", how]
  if (isAppUnchanged(it) && isTestUnchanged(it))
    return ["flake", "It passes and fails with no change that reaches it", how]
  return isAppUnchanged(it)
    ? ["unknown", "A changed test passes only at times", how]
    : ["unknown", "It passes only at times, and the change may have brought in a race", how]
}

const moved: Rule = ({ failure: { locator, isLost }, recent }) => {
  const hook = recent.lostHooks.find(({ value, isPrefix }) => names(locator, value, isPrefix))
  if (!hook || !isLost) return undefined
  const { kind, value, renamedTo, path } = hook
  const cause = `The ${kind} "${value}" ${renamedTo ? `is now "${renamedTo}"` : "was taken off its element"} in ${path}`
  return recent.isOnlyHooks && recent.possible.length === 0
    ? ["test-bug", cause, "The element is still there, and nothing else that the test reaches has changed"]
    : ["unknown", cause, "The test needs a new locator, but the rest of the change may hide a bug"]
}

const changedApp: Rule = ({ failure: { locator, isLost }, recent, hasPassed }) => {
  if (recent.app.length === 0) return undefined
  const files = filesOf(recent.app)
  if (recent.test.length > 0) return ["unknown", `Both the test and ${files} changed`]
  if (recent.isOnlyHooks) return ["unknown", `Only test ids, ids or classes changed in ${files}`]
  const lost = isLost ? recent.lostSelectors.find(({ value }) => names(locator, value)) : undefined
  if (lost?.kind === "text" || lost?.kind === "label")
    return [
      "app-bug",
      `${lost.path} no longer has the ${lost.kind} "${lost.value}"`,
      "If that is meant, update the test"
    ]
  if (lost?.kind === "test-id")
    return ["app-bug", `The element with the test id "${lost.value}" is gone from ${lost.path}`]
  if (isLost && /\b(locator\(|css |xpath |selector )/.test(locator) && (lost || /[>/]|:nth-/.test(locator)))
    return ["unknown", `The test relies on markup, which changed in ${files}`]
  return [hasPassed ? "app-bug" : "unknown", `It fails after the change to ${files}`]
}

const otherwise = ({ recent, sinceBase, hasPassed }: Case): Finding => {
  const [{ detail = "" } = {}] = recent.possible
  if (detail)
    return [
      "unknown",
      filesOf(recent.possible) ? `${filesOf(recent.possible)} changed` : `There is little to go on: ${detail}`
    ]
  if (recent.test.length > 0) return ["unknown", "Only the test changed: it is wrong, or it has found a bug"]
  if (mayReachApp(sinceBase)) return ["unknown", "It has passed with this change, which may have brought in a race"]
  return [
    "unknown",
    hasPassed ? "Nothing that it uses has changed since it passed" : "It has no passing run to compare with"
  ]
}

/** The first that applies decides. Those that excuse the app each demand proof that no change of the app is to blame. */
const rules: ReadonlyArray<Rule> = [staleBuild, outage, failedOnBase, mistake, crash, intermittent, moved, changedApp]

/** Labels one failure. Where an app bug cannot be ruled out, the label is never `flake` or `test-bug`. */
export const judgeCase = (it: Case): Triage => {
  const [label, cause, ...found] =
    rules.reduce<Finding | undefined>((first, rule) => first ?? rule(it), undefined) ?? otherwise(it)
  const { app, test, possible } = mayReachApp(it.recent) || it.recent.test.length > 0 ? it.recent : it.sinceBase
  const evidence = [
    ...found,
    ...[...app, ...test, ...possible].slice(0, 3).flatMap(({ path, detail }) => (path ? `${path}: ${detail}` : [])),
    ...it.newSymptoms.pageErrors.slice(0, 2).map((error) => `New page error: ${error}`),
    ...it.newSymptoms.failedRequests.slice(0, 2).map((request) => `New failed request: ${describeRequest(request)}`),
    ...(it.onBase?.status === "passed" ? [`It passed at ${it.onBase.commit.slice(0, 7)}`] : [])
  ]
  return { label, cause: oneLine(cause, 240), evidence: evidence.map((line) => oneLine(line)) }
}
