import { list } from "postcss"
import { maxAlternatives, unknownPart } from "./selectorHooks.ts"

const nest = (selector: string, parent: string | undefined): string => {
  let isPlaced = false
  const nested = selector.replace(/\\.|"[^"]*"|'[^']*'|&/g, (token, offset: number) => {
    if (token !== "&") return token
    isPlaced = true
    const fusesWithName = /[\w-]/.test(selector.charAt(offset - 1)) && !/^[.#[:]/.test(parent ?? "")
    return parent === undefined || fusesWithName ? unknownPart : parent
  })
  return isPlaced || parent === undefined ? nested : `${parent} ${selector}`
}

/** The full selectors of a rule, given those of the rule around it (none at the top level). */
export const nestSelectors = (written: string, parents: readonly string[]): string[] => {
  // An interpolation can hold commas, so no other part of the selector is certain either.
  if (/[#@]\{/.test(written)) return [unknownPart]
  const own = list.comma(written.replace(/\swhen\s.*/s, "").replace(/(?<!\\)%(?=[a-z_-])/gi, `.${unknownPart}`))
  if (parents.length === 0) return own.map((selector) => nest(selector, undefined))
  const outer = parents.length * own.length > maxAlternatives ? [unknownPart] : parents
  return outer.flatMap((parent) => own.map((selector) => nest(selector, parent)))
}
