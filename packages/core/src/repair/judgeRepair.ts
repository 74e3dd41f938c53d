import type { Fingerprint } from "../relocate/Fingerprint.ts"
import { type Ranked, relocate } from "../relocate/relocate.ts"
import type { Symptoms } from "../run/Symptoms.ts"
import type { Flag } from "./Change.ts"
import { type Criteria, criteriaOf } from "./criteriaOf.ts"
import { describeElement, labelOf } from "./describeElement.ts"
import { flagsOf } from "./flagsOf.ts"
import { objectionTo } from "./judgeElement.ts"
import type { Loss } from "./Loss.ts"
import { isOfOneList, markOf, rowMarkOf } from "./marks.ts"
import type { Pair } from "./Pair.ts"
import { type Refusal, refusal } from "./Refusal.ts"
import type { TouchedElement } from "./Touches.ts"

export interface Match<Candidate> extends Ranked<Candidate> {
  readonly flags: ReadonlyArray<Flag>
}

export type Judgement<Candidate> =
  | ({ readonly _tag: "Refused" } & Refusal)
  | ({
      readonly _tag: "Found"
      readonly was: Fingerprint
      /** Its twins, if the locator picks a row. One that keeps the locator's filters may find any of these. */
      readonly twins: ReadonlyArray<Match<Candidate>>
    } & Match<Candidate>)

const refused = (why: Refusal) => ({ _tag: "Refused", ...why }) as const

/** The refusal that new errors around a run earn, if any. Other sites' failures are not the app's. */
export const judgeSymptoms = ({ pageErrors, failedRequests }: Symptoms): Refusal | undefined => {
  const own = failedRequests.filter(({ url }) => url.startsWith("/"))
  const denied = own.find(({ outcome }) => outcome === "401")
  const request = denied ?? own[0] ?? failedRequests.find(({ outcome }) => /^5\d\d$/.test(outcome))
  const answer = request && `${request.method} ${request.url} answers ${request.outcome}`
  if (denied) return refusal("role-expired", `The test is not signed in: ${answer}.`)
  const error = answer ?? (pageErrors[0] && `the page throws ${pageErrors[0]}`)
  return error
    ? refusal("app-error", `The app has an error that it did not have when the test passed: ${error}.`)
    : undefined
}

/** Pages that differ only in an id are one page. */
const patternOf = (url: string) => url.replace(/[^/#]*(\d|\*\*\*)[^/#]*/g, "*").replace(/\/+(?=#|$)/g, "")

const judgeCircumstances = (loss: Loss, touched: TouchedElement): Refusal | undefined => {
  const { url, locator } = loss
  const isElsewhere = patternOf(url) !== patternOf(touched.url)
  if (isElsewhere && loss.isAtLogin)
    return refusal("role-expired", `The test is not signed in: it is at ${url}, not at ${touched.url}.`)
  const symptom = judgeSymptoms(loss.newSymptoms)
  if (symptom) return symptom
  if (isElsewhere) return refusal("other-page", `The test is at ${url}, and ${locator} was at ${touched.url}.`)
  return undefined
}

/** An element may seem unchanged, while the way in which its locator fails shows that something else has. */
const flagsOfFault = ({ fault, locator }: Loss, { isByMeaning }: Criteria): Array<Flag> => {
  if (fault === "several") return [{ kind: "context", message: `${locator} now finds other elements too.` }]
  const message = `${locator} no longer finds it, so what a user sees or hears of it has changed.`
  return fault === "none" && isByMeaning ? [{ kind: "name", message }] : []
}

const areTwins = (a: Fingerprint, b: Fingerprint) =>
  a.tag === b.tag &&
  (markOf(a) === markOf(b) ||
    (a.xpath !== undefined &&
      isOfOneList(a.xpath, b.xpath) &&
      a.classes?.join() === b.classes?.join() &&
      labelOf(a) === labelOf(b)))

const standsInPlaceOf = (a: Fingerprint, b: Fingerprint) => {
  const placeOf = ({ xpath, role, href, classes, box }: Fingerprint) => [xpath, role, href, classes, box?.y].join()
  return a.xpath !== undefined && placeOf(a) === placeOf(b)
}

/**
 * Decides which element a lost locator meant, or why it must not be repaired. `chosen` answers an earlier refusal's
 * `question` with the `xpath` of an option; such a choice is always flagged. A repair still needs `judgeProof`.
 */
export const judgeRepair = <Candidate extends Fingerprint>(
  loss: Loss<Candidate>,
  chosen?: string
): Judgement<Candidate> => {
  const { touched, candidates, locator, use } = loss
  const circumstance = touched && judgeCircumstances(loss, touched)
  if (circumstance) return refused(circumstance)
  if (loss.isSharedWithNegative) {
    const message = `${locator} also serves an assertion that something is absent, which passes with any wrong locator. Edit both by hand.`
    return refused(refusal("negative-assertion", message))
  }
  if (!touched) {
    const message = `No passing run has recorded what ${locator} finds, so there is nothing to look for.`
    return refused(refusal("no-record", message))
  }

  const { fingerprint: was, peers = [] } = touched
  const criteria = criteriaOf(loss.target, loss.isChain)
  const isList = (touched.count ?? 1) > 1
  const picksRow = criteria.picksRow || isList
  const pairOf = (now: Fingerprint): Pair => ({ was, now, peers, use, candidates, criteria: { ...criteria, picksRow } })
  const objection = ({ candidate }: Ranked<Candidate>) => objectionTo(pairOf(candidate))
  const toMatch = (it: Ranked<Candidate>): Match<Candidate> => {
    const flags = flagsOf(pairOf(it.candidate))
    return { ...it, flags: flags.length > 0 ? flags : flagsOfFault(loss, criteria) }
  }
  const twinsOf = ({ candidate, confidence, index }: Ranked<Candidate>) =>
    candidates.flatMap((other, at) =>
      at !== index && areTwins(candidate, other) ? { candidate: other, index: at, confidence } : []
    )
  const found = (best: Ranked<Candidate>, ...more: ReadonlyArray<Flag>): Judgement<Candidate> => {
    const withMore = (it: Ranked<Candidate>) => ({ ...it, flags: [...toMatch(it).flags, ...more] })
    const twins = picksRow ? twinsOf(best).filter((it) => !objection(it)) : []
    return { _tag: "Found", was, ...withMore(best), twins: twins.map(withMore) }
  }

  const answer = relocate(was, candidates)
  const nearest = answer._tag === "Found" ? [answer] : answer.nearest
  const [best] = nearest
  if (!best) return refused(refusal("removed", `The ${describeElement(was)} is gone, and the page shows nothing.`))

  // Twins share the chance that one of them is the element. Their rows, or the locator's own filters, tell which.
  const family = [
    best,
    ...twinsOf(best).map((it) => nearest.find(({ index }) => index === it.index) ?? { ...it, confidence: 0 })
  ]
  const confidence = family.reduce((sum, it) => sum + it.confidence, 0)
  if (answer._tag === "Found" || (answer.reason === "ambiguous" && confidence >= 0.75)) {
    const inRow = family.filter(({ candidate }) => was.item && candidate.item?.text === was.item.text)
    const [own = best] = picksRow ? [] : inRow
    const isCopied =
      !picksRow &&
      family.length > 1 &&
      (was.item
        ? inRow.length > 1 && !peers.includes(rowMarkOf(was) ?? "")
        : !peers.includes(markOf(was)) && markOf(best.candidate) === markOf(was))
    if (isCopied)
      return refused(
        refusal(
          "ambiguous",
          `The page now has ${(was.item ? inRow : family).length} of the ${describeElement(was)}, where it had one.`
        )
      )
    const why = objection(own)
    if (why) return refused(why)
    if (answer._tag === "Found" || picksRow || inRow.length === 1) return found({ ...own, confidence })
  }

  // A short name that is replaced whole leaves little to go by. It is flagged, and the peers rule out a neighbour.
  const isRenamed = use === "action" && touched.peers && labelOf(was) !== labelOf(best.candidate)
  if (isRenamed && standsInPlaceOf(was, best.candidate) && !objection(best)) return found(best)

  const options = nearest.filter((it) => !objection(it))
  const choice = options.find(({ candidate }) => chosen !== undefined && candidate.xpath === chosen)
  if (choice) return found(choice, { kind: "model", message: "A model chose the element." })
  const question = options.length > 0 ? { locator, was, options: options.map((it) => it.candidate) } : undefined
  const why = objection(best)
  if (why?.reason === "twin" && (areTwins(was, best.candidate) || labelOf(was) === labelOf(best.candidate)))
    return refused(why)
  if (why?.reason === "removed" && options.length === 0 && answer._tag === "Abstained" && answer.reason === "ambiguous")
    return refused(why)
  const named = nearest.slice(0, 2).map(({ candidate }) => describeElement(candidate))
  const reason = answer._tag === "Abstained" ? answer.reason : "ambiguous"
  const said = {
    removed: refusal("removed", `The ${describeElement(was)} is gone: nothing on the page is enough like it.`),
    copy: refusal(
      "removed",
      `The ${describeElement(was)} is gone. What is like it stands in another part of the page.`
    ),
    ambiguous: refusal("ambiguous", `Several elements could be the ${describeElement(was)}: ${named.join(", ")}.`)
  }
  return refused({ ...said[reason], ...(question && { question }) })
}

export interface Proof {
  /** Why the test did not pass at its first attempt with the repair, if it did not. */
  readonly failure: string | undefined
  readonly newSymptoms: Symptoms
  /** A repaired locator that no assertion followed or used. */
  readonly unchecked: string | undefined
}

/** Why a run with the repair does not prove it, or undefined if it does. */
export const judgeProof = ({ failure, newSymptoms, unchecked }: Proof): Refusal | undefined => {
  const symptom = judgeSymptoms(newSymptoms)
  if (symptom) return symptom
  if (failure !== undefined) return refusal("still-fails", `The test fails with the repair too: ${failure}`)
  if (unchecked === undefined) return undefined
  return refusal(
    "asserts-nothing",
    `The test asserts nothing after it uses ${unchecked}, so no pass could prove a repair.`
  )
}
