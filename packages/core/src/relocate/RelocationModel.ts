import type { Signals } from "./signals.ts"

/** A conditional logit: the odds of a candidate, against the element being gone, are `exp(weights · signals − absence)`. */
export interface RelocationModel {
  readonly weights: Signals
  readonly absence: number
  readonly minConfidence: number
}

/** As `bench/relocate.mjs --fit` prints it. */
export const fittedModel: RelocationModel = {
  weights: {
    sameTag: 1.14,
    sameKind: 2,
    sameText: 2.1,
    sharedWords: 1.08,
    includedWords: 0.62,
    spelling: 0.75,
    otherText: -1.1,
    otherNeighbour: -3.99,
    noText: 1.95,
    sameId: 3.11,
    likeId: 1.54,
    sameName: 2.03,
    sameField: 4.22,
    otherName: -1.16,
    sameHref: 1.28,
    likeHref: 1.77,
    otherHref: -1.24,
    noHref: 1.88,
    likeClasses: 0.73,
    newLook: 1.02,
    otherLook: -0.96,
    sameNearby: 1.18,
    includedNearby: 1.25,
    sameIdXpath: 1.35,
    samePathEnd: 0.71,
    sameLeft: 0.24,
    nearLeft: 0.93,
    otherTop: -2.14,
    otherEnd: -2.23,
    pageShrank: 2.36,
    sameColumn: 0.62,
    sameWidth: 1.08,
    sameHeight: 0.79,
    otherWrapper: -2.13,
    otherPlace: -4.1,
    otherBranch: -1.03
  },
  absence: 10.77,
  minConfidence: 0.37
}
