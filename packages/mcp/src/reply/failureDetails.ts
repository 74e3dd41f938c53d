import type { TestResult } from "@vera/core"
import type { Attempt } from "@vera/core/steps"
import { describeRequest, mainEvidence, printable, tellingAttempt } from "@vera/sdk/report"
import { fitted, type Room } from "./fitted.ts"
import { capped, type Reply, some } from "./Reply.ts"

/** A test that did not simply pass, here or on a server. */
export interface Failed extends Pick<TestResult, "name" | "message" | "symptoms" | "triage" | "failedAt" | "url"> {
  readonly status: string
  readonly attempts: ReadonlyArray<Attempt>
}

const mostFailureTokens = 600

const nextSteps = {
  "app-bug": "Fix the app, and leave the test as it is.",
  "test-bug": "Call suggest_fix.",
  flake: "Run it again, and see list_test_health.",
  "already-failing": "It is older than this change. See list_issues.",
  environment: "Mend the environment, then run it again.",
  unknown: "Decide whether the app or the test is wrong. Never weaken an assertion to pass."
}

export const evidenceOf = ({ attempts }: Pick<Failed, "attempts">) => {
  const attempt = tellingAttempt(attempts)
  return attempt ? mainEvidence(attempt) : []
}

const detailsIn = (failed: Failed, { characters, items }: Room) => {
  const { triage, symptoms, attempts } = failed
  const { failure, steps = [] } = tellingAttempt(attempts) ?? {}
  const text = (it: string | undefined, most = characters) => (it && most > 0 ? printable(it, most) : undefined)
  const list = (all: ReadonlyArray<string> = []) => some(capped([...new Set(all)], items).map((it) => text(it) ?? ""))
  const { pageErrors, failedRequests } = failure ?? symptoms ?? {}
  return {
    test: text(failed.name),
    step: failure && text(`${failure.step + 1}. ${steps[failure.step]?.title}`),
    // A Playwright test says all in its message.
    message: failure ? text(failure.message) : text(failed.message, characters * 3),
    expected: text(failure?.expected),
    seen: text(failure?.seen),
    page: text(failure?.url),
    // Half a target is of no use, so a long one is left out.
    similar: some(
      failure?.nearMisses
        .filter(({ target }) => JSON.stringify(target).length <= characters)
        .slice(0, items)
        .map((it) => ({ target: it.target, text: text(it.text) }))
    ),
    cause: text(triage?.cause),
    evidence: list(triage?.evidence),
    pageErrors: list(pageErrors),
    consoleErrors: list(failure?.consoleErrors),
    failedRequests: list(failedRequests?.map(describeRequest))
  }
}

/** Why a test failed, after the fields of `head`. Unless `isFull`, it takes at most `mostFailureTokens`. */
export const failureDetails = (head: Reply, failed: Failed, isFull = false): Reply => {
  const attempt = tellingAttempt(failed.attempts)
  const build = (room: Room) => ({
    ...head,
    status: failed.status,
    kind: attempt?.failure?.kind,
    triage: failed.triage?.label,
    at: failed.failedAt && printable(failed.failedAt, Math.max(40, room.characters)),
    url: failed.url,
    untrusted: detailsIn(failed, room),
    next: head.next ?? nextSteps[failed.triage?.label ?? "unknown"]
  })
  if (!isFull) return fitted(mostFailureTokens, build)
  const { untrusted, ...rest } = build({ characters: 1000, items: 8 })
  const steps = attempt?.steps.slice(-40).map(({ status, title }) => `${status}: ${printable(title, 200)}`)
  const files = Object.fromEntries(evidenceOf(failed).map(({ kind, path }) => [kind, path]))
  return { ...rest, files, untrusted: { ...untrusted, steps: some(steps) } }
}
