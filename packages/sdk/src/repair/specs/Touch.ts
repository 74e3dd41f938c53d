import type { LocatorLink, LocatorUse, Site, SurveyedUse } from "@vera/core"
import type { Use } from "@vera/core/repair"

/** One link of one use of a locator. */
export interface Touch<Of extends LocatorUse = SurveyedUse> {
  readonly use: Of
  readonly link: LocatorLink
  readonly at: number
}

export const touchesIn = <Of extends LocatorUse>(uses: ReadonlyArray<Of>): Array<Touch<Of>> =>
  uses.flatMap((use) => use.links.map((link, at) => ({ use, link, at })))

export const siteKey = (site: Site | undefined): string => (site ? `${site.file}:${site.line}:${site.column}` : "")

/** It narrows what the link before it found, and finds nothing itself. */
export const isFilter = ({ selector }: LocatorLink): boolean =>
  /^(nth=|visible=|internal:(has|and|or|describe|chain))/.test(selector)

/** The filters that follow a link. */
export const filtersOf = ({ use: { links }, at }: Touch<LocatorUse>): ReadonlyArray<LocatorLink> => {
  const next = links.findIndex((link, index) => index > at && !isFilter(link))
  return links.slice(at + 1, next < 0 ? undefined : next)
}

/** It only says where the rest of the chain looks. */
export const isContainer = (touch: Touch<LocatorUse>): boolean =>
  touch.at + filtersOf(touch).length < touch.use.links.length - 1

/** The selector of the chain as far as the link and its filters. */
export const selectorOf = (touch: Touch<LocatorUse>): string =>
  [...touch.use.links.slice(0, touch.at + 1), ...filtersOf(touch)].map(({ selector }) => selector).join(" >> ")

const asksIfThere =
  /^(to\.be\.(visible|hidden|attached|detached|in\.viewport)|to\.have\.count|waitForSelector|isVisible|isHidden|queryCount|querySelector)$/

export const useOf = (touch: Touch<LocatorUse>): Use =>
  touch.use.kind === "action"
    ? "action"
    : asksIfThere.test(touch.use.call) && !isContainer(touch)
      ? "presence"
      : "check"

/** It would end the same with any locator that finds nothing. */
export const isNegative = ({ kind, links }: LocatorUse): boolean => kind === "absence" || links.at(-1)?.count === 0

/**
 * What the same link found in the test's last pass. Lines move as files are edited, so a site only narrows the search.
 *
 * @param selector The link's own, before any repair.
 */
export const counterpartOf = (
  touch: Touch,
  uses: ReadonlyArray<SurveyedUse>,
  passed: ReadonlyArray<LocatorUse>,
  selector = touch.link.selector
): Touch<LocatorUse> | undefined => {
  const isHere = ({ link }: Touch<LocatorUse>) => siteKey(link.site) === siteKey(touch.link.site)
  const isLike = ({ use }: Touch<LocatorUse>) => use.call === touch.use.call
  const narrowed = (all: Array<Touch<LocatorUse>>, isKept: typeof isHere) =>
    all.some(isKept) ? all.filter(isKept) : all
  const same = touchesIn(passed).filter(({ link }) => link.selector === selector)
  const pool = narrowed(narrowed(same, isHere), isLike)
  const earlier = new Set(
    touchesIn(uses.slice(0, uses.indexOf(touch.use)))
      .filter((it) => isHere(it) && isLike(it))
      .map((it) => it.use)
  )
  return pool[earlier.size] ?? pool.at(-1)
}
