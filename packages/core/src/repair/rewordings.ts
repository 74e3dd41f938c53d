import type { Fingerprint } from "../relocate/Fingerprint.ts"
import { type Target, ways } from "../steps/Target.ts"
import { escapeTemplate } from "../steps/template/placeholders.ts"
import { criteriaOf } from "./criteriaOf.ts"
import { isHandWritten } from "./isHandWritten.ts"
import type { Use } from "./Loss.ts"

export interface Rewording {
  readonly target: Target
  /** It looks within another container than the old target did. */
  readonly isRescoped: boolean
}

export interface RewordingSetting {
  readonly use: Use
  /** The target stands for all that it finds. */
  readonly isList: boolean
  /** All the elements of the page. */
  readonly candidates: ReadonlyArray<Fingerprint>
  /** The element itself may go by its old way, inside a container that has another. */
  readonly isContainerLost: boolean
  /** What a placeholder stands for. */
  readonly valueFor?: (placeholder: string) => string | undefined
}

const maxAncestors = 8
const isField = ({ tag, role }: Fingerprint) => /^(input|select|textarea)$/.test(tag) && role !== "button"

/** A count in a badge, as in "Cart 2", differs from run to run. */
const withoutCount = (text = "") => text.replace(/\s+\(?\d+\)?$/, "")

/** Such as the `dt` before a `dd`. */
const captionOf = ({ xpath = "" }: Fingerprint, page: ReadonlyArray<Fingerprint>) => {
  const parent = xpath.replace(/[^/]*$/, "")
  const siblings = page.filter((it) => it.xpath?.replace(/[^/]*$/, "") === parent)
  const before = siblings[siblings.findIndex((it) => it.xpath === xpath) - 1]
  return before?.text && /^\D{1,40}$/.test(before.text) ? before : undefined
}

/** The ways to name an element in place of `old`, best first: its own kind of way, then role, label and test id. */
const waysTo = (element: Fingerprint, old: Target, { use, isList, candidates }: RewordingSetting): Array<Target> => {
  const { role, accessibleName, text, testId, id, name, href, tag, alt, classes = [] } = element
  const criteria = criteriaOf({ ...old, within: undefined, frame: undefined })
  const isControl = isField(element) || /^(button|link|tab|checkbox|switch)$/.test(role ?? "")
  // Words in a locator would narrow a list to one of its items, or find whatever shows the text that is checked.
  const mayUseWords = criteria.isByWords || (!isList && !criteria.picksRow && (use !== "check" || isControl))
  const fit = (words = "") => (mayUseWords && words && words.length <= 80 ? [words] : [])
  const asksForNumber = /\d|\{\{/.test(`${old.name ?? old.label ?? old.text}`)
  const [names, texts] = [accessibleName, text].map((it) => fit(asksForNumber ? it : withoutCount(it)))
  const worded = (list: ReadonlyArray<Target>) =>
    list.flatMap((way) => (old.exact ? [{ ...way, exact: true }] : [way, { ...way, exact: true }]))
  const byRole = role ? worded(names?.map((it) => ({ role, name: it })) ?? []) : []
  const byLabel = worded(names?.map((label) => ({ label })) ?? [])
  const byText = worded(texts?.map((it) => (isField(element) ? { placeholder: it } : { text: it })) ?? [])
  const byTestId = testId ? [{ testId }] : []
  const same = [
    old.role !== undefined && (old.name === undefined ? role && [{ role }] : byRole),
    old.label !== undefined && byLabel,
    (old.text ?? old.placeholder) !== undefined && byText,
    old.altText !== undefined && alt && worded([{ altText: alt }]),
    old.title !== undefined && worded(names?.map((title) => ({ title })) ?? []),
    old.testId !== undefined && byTestId
  ].flatMap((it) => it || [])
  const caption = captionOf(element, candidates)
  return [
    ...same,
    ...(use === "action" ? [...byRole, ...byLabel, ...byTestId] : [...byTestId, ...byRole, ...byLabel]),
    ...(role && !/^(paragraph|cell|button|link)$/.test(role) && !byRole[0] ? [{ role }] : []),
    ...(isHandWritten(id) ? [{ css: `#${id}` }] : []),
    ...(/^[\w.[\]-]+$/.test(name ?? "") ? [{ css: `${tag}[name="${name}"]` }] : []),
    ...byText,
    ...(!isList && use === "action" && /^(\/[a-z-]*)+$/i.test(href ?? "") ? [{ css: `a[href="${href}"]` }] : []),
    ...worded(fit(accessibleName).map((it) => (role ? { role, name: it } : { label: it }))),
    ...(isField(element) ? [] : worded(fit(text).map((it) => ({ text: it })))),
    ...(caption && !isList ? [{ css: `${caption.tag}:text-is(${JSON.stringify(caption.text)}) + ${tag}` }] : []),
    ...classes.filter(isHandWritten).map((it) => ({ css: `${tag}.${it}` }))
  ]
}

const wayFields = [...ways, "name", "exact"] as const
const roleFields = ["level", "checked", "disabled", "expanded", "pressed", "selected", "includeHidden"] as const

/** `old` with another way, and with every filter and placeholder that it had. Undefined if one cannot be kept. */
const withWay = (old: Target, way: Target, { valueFor }: RewordingSetting): Target | undefined => {
  const kept = Object.entries(old).filter(([key]) => !wayFields.some((it) => it === key))
  if (way.role === undefined && kept.some(([key]) => roleFields.some((it) => it === key))) return undefined
  const dropped = JSON.stringify(wayFields.map((it) => old[it]))
  const placeholders = [...dropped.matchAll(/(?<!\\)\{\{([^{}]+)\}\}/g)]
  const templated = (text: string) =>
    placeholders.reduce((result, [all, name = ""]) => {
      const value = valueFor?.(name.trim())
      return value ? result.replaceAll(escapeTemplate(value), () => all) : result
    }, escapeTemplate(text))
  const written = Object.entries(way).map(([key, it]) => [key, key === "role" || it === true ? it : templated(it)])
  const isKept = placeholders.every(([all]) => JSON.stringify(written).includes(all))
  return isKept ? Object.fromEntries([...written, ...kept]) : undefined
}

const reword = (old: Target, element: Fingerprint, setting: RewordingSetting): Array<Target> => {
  // A role that changed leaves the name as it was written, which may be a pattern.
  const withRole = old.role !== undefined && element.role ? [{ ...old, role: element.role }] : []
  const isExact = criteriaOf(old).isByWords && !old.exact ? [{ ...old, exact: true }] : []
  return [...withRole, ...isExact, ...waysTo(element, old, setting).flatMap((way) => withWay(old, way, setting) ?? [])]
}

const containers = (old: Target, inner: Fingerprint, setting: RewordingSetting): Array<Target> => {
  const ofContainer = { ...setting, use: "check", isList: false } as const
  const ancestors = setting.candidates.filter(({ xpath }) => inner.xpath?.startsWith(`${xpath}/`)).reverse()
  const near = ancestors.slice(0, maxAncestors)
  const outer = old.within ? containers(old.within, inner, setting).map((within) => ({ ...old, within })) : []
  const own = near.flatMap((it) => reword(old, it, ofContainer))
  const isSameWay = (it: Target) => ways.some((way) => it[way] !== undefined && old[way] !== undefined)
  const rank = (it: Target) => (it.css !== undefined ? 2 : isSameWay(it) ? 0 : 1)
  return [...outer, ...own.sort((a, b) => rank(a) - rank(b))]
}

/**
 * The targets that could find an element in place of a lost one, best first. Each keeps the old one's filters, so a
 * row is still picked as its author picked it. Only the page can say which of them do find it.
 */
export const rewordings = (old: Target, element: Fingerprint, setting: RewordingSetting): Array<Rewording> => {
  const own = reword(old, element, setting)
  if (!old.within || !setting.isContainerLost) return own.map((target) => ({ target, isRescoped: false }))
  const around = containers(old.within, element, setting)
  return [old, ...own.slice(0, 4)].flatMap((inner) =>
    around.map((within) => ({ target: { ...inner, within }, isRescoped: true }))
  )
}
