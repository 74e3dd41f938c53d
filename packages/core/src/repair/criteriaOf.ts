import { relations, type Target } from "../steps/Target.ts"

/** A target and all the targets inside it. */
export const partsOf = (target: Target): Array<Target> => [
  target,
  ...relations.flatMap((relation) => (target[relation] ? partsOf(target[relation]) : []))
]

const states = ["checked", "disabled", "expanded", "pressed", "selected"] as const
const stateInCode =
  /:(checked|disabled|enabled|focus|invalid|valid|empty|not\()|[[@](aria-(?!label)[a-z]+|data-(state|status|active|selected)|checked|disabled|expanded|pressed|selected|open)\b/
const wordsInCode =
  /internal:(text|label|attr|has-text)=|role=\w+.*\[name=|\btext=|:(has-)?text\b|text\(\)|normalize-space/
const rowInCode = /internal:has(-text)?=|\bnth=|:has-text|:nth-|:(first|last)-(child|of-type)/

/** What a target goes by, whether its parts are fields or are written in a selector. */
export const criteriaOf = (target: Target) => {
  const parts = partsOf(target)
  const code = parts.flatMap(({ css, xpath, selector }) => css ?? xpath ?? selector ?? []).join(" ")
  // Quoted texts and regular expressions are the page's words, and no part of the selector's syntax.
  const syntax = code.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(?<==)\/(\\.|[^/\\])+\/(?=[a-z]*(\]|\s|$))/g, '""')
  const { name, label, text, placeholder, altText, title } = target
  const own = syntax.split(">>").findLast((part) => !/^\s*(nth|visible)=/.test(part)) ?? ""
  return {
    /** What the element itself says. */
    isByWords: [name, label, text, placeholder, altText, title].some((it) => it !== undefined) || wordsInCode.test(own),
    isByText: text !== undefined || /\btext=|:text\b/.test(own.replace(/has-text=/, "")),
    isByState: parts.some((part) => states.some((state) => part[state] !== undefined)) || stateInCode.test(syntax),
    /** One selector names both the element and something around it. */
    isNested:
      parts.some(({ css = "" }) => /[#\]][^\s>]*[\s>]+[^\s>]/.test(css)) ||
      /^[^>]*[#\]][^\s>]*[\s>]+[^\s>]/.test(own.replace(/internal:.*/, "")),
    classes: [...syntax.matchAll(/\.([a-z_-][\w-]*)|(@class|\[class)/gi)].map(([all, name]) => name ?? all),
    /** It picks one of a list by a filter or a position of its own, which a repair must keep. */
    picksRow: parts.some((it) => (it.nth ?? it.hasText ?? it.has) !== undefined) || rowInCode.test(syntax)
  }
}
export type Criteria = ReturnType<typeof criteriaOf>
