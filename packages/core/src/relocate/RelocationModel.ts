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
    sameTag: 1.08,
    sameKind: 2.38,
    sameText: 2.46,
    sharedWords: 0.99,
    includedWords: 0.51,
    spelling: 0.92,
    otherText: -0.95,
    otherNeighbour: -2.34,
    noText: 2.04,
    sameId: 3.21,
    likeId: 1.11,
    sameName: 1.45,
    sameField: 4.79,
    otherName: -1.4,
    sameHref: 1.06,
    likeHref: 2.26,
    otherHref: -1.35,
    noHref: 1.95,
    likeClasses: 0.87,
    sameNearby: 1.51,
    includedNearby: 1.25,
    sameIdXpath: 1.53,
    samePathEnd: 0.82,
    sameLeft: 0.08,
    nearLeft: 0.54,
    otherTop: -2.21,
    otherEnd: -3.02,
    sameWidth: 1.49,
    sameHeight: 1.07,
    otherWrapper: -2.42,
    otherPlace: -5.61,
    otherBranch: -1.46
  },
  absence: 10.72,
  minConfidence: 0.4
}
