import type { Fingerprint } from "./Fingerprint.ts"
import { fittedModel, type RelocationModel } from "./RelocationModel.ts"
import { type Signals, signalReader } from "./signals.ts"
import { traitsOf } from "./Traits.ts"

export interface Ranked<Candidate> {
  readonly candidate: Candidate
  readonly index: number
  /** The estimated chance that it is the element, or lies on top of it. */
  readonly confidence: number
}

export type Relocation<Candidate> =
  | ({ readonly _tag: "Found" } & Ranked<Candidate>)
  | {
      readonly _tag: "Abstained"
      /** `removed`: nothing is like it. `ambiguous`: several are. `copy`: one is, but far from where its peers remain. */
      readonly reason: "removed" | "ambiguous" | "copy"
      /** The likeliest first. */
      readonly nearest: ReadonlyArray<Ranked<Candidate>>
    }

const maxStray = 0.5
const minLead = 3
const shortlist = 5

/** A link and the span that fills it are one thing to a user. */
export const liesOn = ({ box: a }: Fingerprint, { box: b }: Fingerprint): boolean => {
  if (!a || !b) return false
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x))
  const shared = width * Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y))
  return shared > 0 && 3 * shared >= a.width * a.height + b.width * b.height
}

/** How each candidate compares with the fingerprint. */
export const compareElements = (fingerprint: Fingerprint, candidates: ReadonlyArray<Fingerprint>): Array<Signals> => {
  const page = candidates.map(traitsOf)
  return page.map(signalReader(page, traitsOf(fingerprint)))
}

/**
 * Finds an element again among the elements of today's page, or abstains. Give it the whole page: the other elements
 * show which words are rare, and what has stayed in place.
 */
export const relocate = <Candidate extends Fingerprint>(
  fingerprint: Fingerprint,
  candidates: ReadonlyArray<Candidate>,
  { weights, absence, minConfidence }: RelocationModel = fittedModel
): Relocation<Candidate> => {
  const signals = compareElements(fingerprint, candidates)
  const names = Object.keys(weights) as Array<keyof Signals>
  const scored = candidates.map((candidate, index) => {
    const score = names.reduce((sum, name) => sum + weights[name] * (signals[index]?.[name] ?? 0), 0)
    return { candidate, index, odds: Math.exp(score - absence) }
  })
  // That the element is gone is one more candidate, whose odds are 1.
  const total = scored.reduce((sum, { odds }) => sum + odds, 1)
  const nearest: Array<Ranked<Candidate>> = []
  let rest = scored.sort((a, b) => b.odds - a.odds)
  while (rest[0] && nearest.length < shortlist) {
    const { candidate, index } = rest[0]
    const isSame = (other: (typeof rest)[number]) => other.index === index || liesOn(candidate, other.candidate)
    nearest.push({ candidate, index, confidence: rest.filter(isSame).reduce((sum, it) => sum + it.odds, 0) / total })
    rest = rest.filter((other) => !isSame(other))
  }
  const [best, rival] = nearest
  const { otherPlace = 0, sameText } = (best && signals[best.index]) ?? {}
  if (otherPlace > maxStray) return { _tag: "Abstained", reason: sameText ? "copy" : "removed", nearest }
  if (!best || 1 / total > 1 - minConfidence) return { _tag: "Abstained", reason: "removed", nearest }
  if (best.confidence < Math.max(minConfidence, minLead * (rival?.confidence ?? 0)))
    return { _tag: "Abstained", reason: "ambiguous", nearest }
  return { _tag: "Found", ...best }
}
