import { relations, type Target } from "../steps/Target.ts"

/** A target and all the targets inside it. */
export const partsOf = (target: Target): Array<Target> => [
  target,
  ...relations.flatMap((relation) => (target[relation] ? partsOf(target[relation]) : []))
]

const states = ["checked", "disabled", "expanded", "pressed", "selected"] as const
const stateInCode =
  /:(checked|disabled|enabled|focus|invalid|valid|empty|not\()|[[@](aria-(?!label)[a-z]+|data-(state|status|active|selected)|checked|disabled|expanded|pressed|selected|open|level)\b/
const wordsInCode =
  /internal:(text|label|attr|has-text)=|role=\w+.*\[name=|\btext=|:(has-)?text\b|text\(\)|normalize-space|[([]\s*\.\s*[,=)]|[[@](aria-label|title|alt|placeholder)\b/
const rowInCode = /internal:has(-text)?=|\bnth=|:has-text|:nth-|:(first|last)-(child|of-type)/
const placeInCode = /[^\s>+~,][\s>+~]+[^\s>+~]|:(has\(|nth-|first-|last-|only-)|[\w\]*]\/|\[(\d|last\()/
/** Attributes that name an element, or are judged as its class, role or words. */
const namingAttribute = /^(id|name|for|class|role|aria-label|title|alt|placeholder|data-(test|qa|cy|e2e|automation).*)$/

/**
 * What a target goes by, whether its parts are fields or are written in a selector.
 *
 * @param isChain Its `selector` is a spec's chain of calls, of which a repair replaces only the last that is no filter.
 */
export const criteriaOf = (target: Target, isChain = false) => {
  const parts = partsOf(target)
  const code = parts.flatMap(({ css, xpath, selector }) => css ?? xpath ?? selector ?? []).join(" ")
  // Quoted texts and regular expressions are the page's words, and no part of the selector's syntax.
  const syntax = code.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(?<==)\/(\\.|[^/\\])+\/(?=[a-z]*(\]|\s|$))/g, '""')
  const { name, label, text, placeholder, altText, title } = target
  const links = syntax.split(">>").map((it) => it.trim())
  const own = links.findLast((it) => !/^(nth|visible)=/.test(it)) ?? ""
  const at = links.findLastIndex((it) => !/^(nth=|visible=|internal:has)/.test(it))
  const [replaced, kept] = isChain ? [links.slice(at, at + 1), links.toSpliced(at, 1)] : [links, []]
  const selectors = replaced.flatMap((it) =>
    /^(internal:|text=|role=)/.test(it) ? [] : it.replace(/^(css|xpath)=/, "")
  )
  return {
    /** What the element itself says. */
    isByWords: [name, label, text, placeholder, altText, title].some((it) => it !== undefined) || wordsInCode.test(own),
    /** It goes by a role or by words, and by nothing that only a developer sees. */
    isByMeaning: isChain
      ? /^(internal:(?!testid)|text=|role=)/.test(`${replaced}`)
      : !(target.css ?? target.xpath ?? target.selector ?? target.testId),
    isByTag: selectors.some((it) => /^(\/\/)?[a-z][a-z\d]*(?![\w=-])/.test(it)),
    isByText: text !== undefined || /\btext=|:text\b/.test(own.replace(/has-text=/, "")),
    isByState: parts.some((part) => states.some((state) => part[state] !== undefined)) || stateInCode.test(syntax),
    /** One selector names both the element and its place. */
    isNested: selectors.some((it) => placeInCode.test(it)),
    classes: [...syntax.matchAll(/\.([a-z_-][\w-]*)|(@class|\[class)/gi)].map(([all, name]) => name ?? all),
    attributes: selectors
      .flatMap((it) => [...it.matchAll(/[[@]\s*([a-z][\w-]*)(?![\w(-])/gi)].map(([, name = ""]) => name))
      .filter((name) => !namingAttribute.test(name) && !(name === "type" && /type=["']?(submit|button)\b/.test(code))),
    /** It picks one of a list by a filter or a position that a repair keeps. One inside a selector goes with it. */
    picksRow:
      parts.some((it) => (it.nth ?? it.hasText ?? it.has) !== undefined) || kept.some((it) => rowInCode.test(it))
  }
}
export type Criteria = ReturnType<typeof criteriaOf>
