import type { Target } from "@vera/core/steps"
import { binary } from "../language/operators.ts"
import type { Run } from "../Run.ts"
import type { Value } from "../value/Value.ts"
import { nthOf } from "./targets.ts"

/** Some elements. Ancestors and earlier siblings count from the nearest, which is against the document's order. */
export interface Matches {
  readonly target: Target
  readonly isReversed?: boolean | undefined
}

const axes = {
  parent: "..",
  ancestors: "ancestor::*",
  ancestorsAndSelf: "ancestor-or-self::*",
  children: "*",
  next: "following-sibling::*[1]",
  previous: "preceding-sibling::*[1]",
  later: "following-sibling::*",
  earlier: "preceding-sibling::*",
  siblings: "preceding-sibling::* | following-sibling::*"
}
export type Axis = keyof typeof axes

export const along = (target: Target, axis: Axis): Matches => ({
  target: { within: target, xpath: axes[axis] },
  isReversed: axis.startsWith("ancestors") || axis === "earlier"
})

export const itemAt = (run: Run, { target, isReversed }: Matches, index: Value): Target =>
  nthOf(run, target, isReversed ? binary(run, "-", -1, index) : index)
