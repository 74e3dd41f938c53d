import type { Target } from "@vera/core/steps"
import type { Run } from "../Run.ts"
import { concat, js, variable } from "../value/residual.ts"
import { Dynamic, type Facts, type Sequence, type Value } from "../value/Value.ts"

/** Where a search starts: in some elements, in a frame, or in the page. */
export type Root = Pick<Target, "within" | "frame">

export const frameOf = (target: Target): Target | undefined => target.frame ?? (target.within && frameOf(target.within))

/** Adds filters, which apply after all that the target does already. */
export const refine = (target: Target, filters: Target): Target => {
  const keys = Object.entries(filters).flatMap(([key, value]) => (value === undefined ? [] : [key]))
  const isLast = keys.join() === "nth"
  const isClosed = target.nth !== undefined || (!isLast && (target.and ?? target.or) !== undefined)
  const clashes = keys.some((key) => Reflect.get(target, key) !== undefined)
  const given = Object.fromEntries(keys.map((key) => [key, Reflect.get(filters, key)]))
  return keys.length === 0 ? target : isClosed || clashes ? { within: target, ...given } : { ...target, ...given }
}

export const nthOf = (run: Run, target: Target, index: Value): Target => {
  if (typeof index !== "number") return { within: target, selector: run.text(concat("nth=", index), "An index") }
  return target.nth !== undefined && (index === 0 || index === -1) ? target : refine(target, { nth: index })
}

export const firstOf = (target: Target): Target => (target.nth === undefined ? { ...target, nth: 0 } : target)

/** Keeps the matches that fit a CSS selector. */
export const matching = (target: Target, css: string): Target => refine(target, { and: { css } })

export const countOf = (run: Run, target: Target): Dynamic => {
  const as = run.fresh("count")
  run.emitPure({ action: "store", target, from: "count", as })
  return variable(as, { type: "number" })
}

/** The matches, counted when they are first asked for. */
export const sequenceOf = (
  run: Run,
  target: Target,
  wrap: (target: Target) => Value,
  length: Value = countOf(run, target)
): Sequence => ({
  length,
  at: (index) => wrap(nthOf(run, target, index))
})

/** Waits for an element and reads something of it. */
export const readOf = (run: Run, target: Target, code: string, type?: Facts["type"], hint = "text"): Dynamic =>
  run.evaluate({ target, code }, { type }, hint)

export const readPage = (run: Run, from: "url" | "title" | "cookies" | "console"): Dynamic => {
  const as = run.fresh(from)
  run.emitPure({ action: "store", from, as })
  return variable(as, { type: from === "url" || from === "title" ? "string" : "array" })
}

/** A target for the document in a frame, through which a script runs there. */
export const documentOf = (frame: Target | undefined): Target | undefined => frame && { frame, css: ":root" }

export const cookieNamed = (run: Run, name: Value): Dynamic =>
  new Dynamic(js`(${readPage(run, "cookies")}.find((it) => it.name === ${name}) ?? null)`)
