import type { Fingerprint } from "@vera/core"
import {
  canonical,
  criteriaOf,
  describeElement,
  type Flag,
  isOfOneList,
  judgeRepair,
  type Match,
  negativeWays,
  newSymptoms,
  partsOf,
  type Refusal,
  type RepairJob,
  type Rewording,
  readsList,
  refusal,
  rewordings,
  type StepChange,
  touchFor,
  useOf,
  wayOf
} from "@vera/core/repair"
import { describePath, describeTarget, type StepTest, type Target } from "@vera/core/steps"
import type { Candidate, LostTarget } from "@vera/runner"

const rescoped: Flag = { kind: "context", message: "The target now looks inside another container." }

const toFingerprint = ({ facts, frame, ...fingerprint }: Candidate): Fingerprint => fingerprint

/** `describeTarget` leaves `exact` out, and it may be all that differs. */
const describe = (target: Target) => `${describeTarget(target)}${target.exact ? " exactly" : ""}`

/** The outermost part of a target whose way finds nothing, whatever its filters. Else the target itself. */
const brokenPart = async (target: Target, lost: LostTarget): Promise<Target> => {
  const outer = target.within ?? target.frame
  if (!outer) return target
  const { hasText, hasNotText, has, hasNot, nth, ...bare } = outer
  return (await lost.find(bare)).length === 0 ? brokenPart(outer, lost) : target
}

/** A record of this very step is better than one of the same locator elsewhere, but steps move as a test is edited. */
const recordOf = ({ touches }: RepairJob, lost: LostTarget, use: number) => {
  const locator = describeTarget(lost.target)
  const own = touches?.elements.filter((it) => it.locator === locator) ?? []
  const narrowed = [
    own.filter((it) => it.site === describePath(lost.path)),
    own.filter((it) => it.url === lost.url),
    own
  ]
  return touches && touchFor({ ...touches, elements: narrowed.find((it) => it.length > 0) ?? [] }, locator, use)
}

/** The change that would let a step find its element again, or why there is none. `use` counts the step's earlier passes. */
export const proposeChange = async (
  request: RepairJob,
  test: StepTest,
  lost: LostTarget,
  use: number
): Promise<StepChange | Refusal> => {
  const { target: from, step } = lost
  const locator = describeTarget(from)
  const touched = recordOf(request, lost, use)
  const isList = readsList(step)
  const { length: count } = await lost.find(from)
  if (count === 1)
    return refusal("not-a-locator", `${locator} finds its element, but only after the step's time has run out.`)
  const broken = await brokenPart(from, lost)
  const { tag, box } = touched?.fingerprint ?? {}
  const candidates = await lost.candidates(box?.width === 0 || box?.height === 0 ? tag : undefined)
  const negative = negativeWays(test)
  const judgement = judgeRepair(
    {
      ...{ target: from, locator, touched, candidates, use: useOf(step), url: lost.url, isAtLogin: lost.isAtLogin },
      fault: count > 1 ? "several" : broken === from ? "none" : "container",
      isSharedWithNegative: negative.has(wayOf(broken)),
      newSymptoms: newSymptoms(lost.symptoms, request.touches?.usualSymptoms)
    },
    request.choices?.find((it) => it.locator === locator)?.xpath
  )
  if (judgement._tag === "Refused") {
    const { reason, message, question } = judgement
    if ((reason === "removed" || reason === "other-page") && partsOf(from).some((it) => it.frame === broken))
      return refusal("removed", `The frame ${describeTarget(broken)}, which holds the element, is not there.`)
    return {
      reason,
      message,
      ...(question && { question: { ...question, options: question.options.map(toFingerprint) } })
    }
  }

  const { was, candidate } = judgement
  const matches = new Map([judgement, ...judgement.twins].map((it) => [it.candidate.xpath, it]))
  // A container that is still there, or went by its name as a dialog may, says which of its like is meant.
  const isScopeMeant = broken === from || criteriaOf(broken).isByMeaning
  const changeTo = ({ target: to, isRescoped }: Rewording, { candidate, confidence, flags }: Match<Candidate>) => ({
    ...{ before: describe(from), after: describe(to), url: lost.url, was, now: toFingerprint(candidate) },
    ...{ path: [...lost.path, lost.field], from, to, confidence: Math.round(confidence * 100) / 100 },
    flags: isRescoped && (useOf(step) !== "action" || isScopeMeant) ? [...flags, rescoped] : flags
  })
  const leavesNegatives = (to: Target) =>
    partsOf(from).every((part) => !negative.has(wayOf(part)) || partsOf(to).some((it) => wayOf(it) === wayOf(part)))
  const setting = { use: useOf(step), isList, candidates, isContainerLost: broken !== from, valueFor: lost.valueFor }
  const tried = new Set([canonical(from)])
  for (const rewording of rewordings(from, candidate, setting)) {
    const key = canonical(rewording.target)
    if (tried.has(key) || !leavesNegatives(rewording.target)) continue
    tried.add(key)
    const found = await lost.find(rewording.target)
    const match = matches.get(found[0])
    if (match && (isList ? found.every((it) => isOfOneList(it, found[0])) : found.length === 1))
      return changeTo(rewording, match)
  }

  // A target that is made afresh keeps nothing of the old, which only a plain action can afford.
  const { picksRow, isByState } = criteriaOf(from)
  const isPlain = useOf(step) === "action" && !picksRow && !isByState && !JSON.stringify(from).includes("{{")
  const best = isPlain ? await lost.bestTarget(candidate) : undefined
  if (best && best.nth === undefined && leavesNegatives(best))
    return changeTo({ target: best, isRescoped: from.within !== undefined }, judgement)
  const isInRow = ({ item }: Fingerprint) => item?.text === was.item?.text
  if (picksRow && was.item && candidate.item && ![...matches.values()].some((it) => isInRow(it.candidate))) {
    const [row, rest] = [JSON.stringify(was.item.text), "Only twins in other rows are left."]
    return candidates.some(isInRow)
      ? refusal("removed", `The ${describeElement(was)} is gone from its row ${row}, or hidden. ${rest}`)
      : refusal("twin", `Its row ${row} is gone. ${rest}`)
  }
  return refusal(
    "no-target",
    `The element seems to be the ${describeElement(candidate)}, but no target finds it alone and keeps what ${locator} asks for. Give it a test id, or edit the test.`
  )
}
