import type { LocatorUse, Site, Symptoms } from "@vera/core"
import {
  type Change,
  describeElement,
  judgeRepair,
  newSymptoms,
  type Refusal,
  refusal,
  type SpecPass,
  type Splice,
  touchOf
} from "@vera/core/repair"
import type { Target } from "@vera/core/steps"
import { type EditOptions, editLocator, type Scripts } from "@vera/impact/source"
import { isLoginUrl } from "@vera/runner"
import { counterpartOf, filtersOf, isNegative, selectorOf, siteKey, type Touch, touchesIn, useOf } from "./Touch.ts"
import type { Trial } from "./Trial.ts"
import { scopeOf, targetFor } from "./targetFor.ts"

/** One edit of one locator, and why it is thought right. */
export interface Mend {
  readonly splice: Splice
  readonly site: Site
  /** The lost link's. */
  readonly selector: string
  readonly constant: string | undefined
  readonly change: Change
  /** Whether the splice changes what the call at a site finds. */
  readonly reaches: (site: Site | undefined) => boolean
}

export interface MendSetting extends Pick<EditOptions, "isOfApp"> {
  readonly scripts: Scripts
  /** Of every test of the repository. */
  readonly allUses: () => ReadonlyArray<LocatorUse>
}

const isSameSplice = (a: Splice, b: Splice): boolean => a.file === b.file && a.start === b.start && a.after === b.after

/** Those that the last pass did not have, with the app's own URLs as paths. */
export const newSymptomsOf = ({ symptoms, origins }: Trial, pass: SpecPass | undefined): Symptoms => {
  const { pageErrors, failedRequests } = newSymptoms(symptoms, pass?.usualSymptoms)
  const pathOf = (url: string) => url.slice(origins.find((it) => url.startsWith(`${it}/`))?.length)
  return { pageErrors, failedRequests: failedRequests.map((it) => ({ ...it, url: pathOf(it.url) })) }
}

const mendAt = (site: Site, target: Target, options: EditOptions, scripts: Scripts) => {
  const edit = editLocator(scripts, site, target, options)
  if (edit._tag === "Refused") return edit
  const known = new Map([[siteKey(site), true]])
  const reaches = (other: Site | undefined) => {
    if (other && edit.constant !== undefined && !known.has(siteKey(other))) {
      const same = editLocator(scripts, other, target, options)
      known.set(siteKey(other), same._tag === "Edited" && isSameSplice(same.splice, edit.splice))
    }
    return known.get(siteKey(other)) ?? false
  }
  return { ...edit, site, reaches }
}

/** The edit for a lost link, then those for the test's other calls that found the same element in the same way. */
export const proposeMends = async (
  lost: Touch,
  trial: Trial,
  pass: SpecPass | undefined,
  { scripts, allUses, isOfApp }: MendSetting
): Promise<ReadonlyArray<Mend> | Refusal> => {
  const { link, use } = lost
  const { site, selector } = link
  const { survey, url = "" } = use
  if (!site || !survey) return refusal("not-editable", `The locator ${selector} is made outside the repository.`)
  const options = { testIdAttribute: survey.testIdAttribute.configured, isOfApp }
  const asWritten = editLocator(scripts, site, { css: "*" }, options)
  const locator = `${asWritten._tag === "Edited" ? asWritten.before : selector} at ${site.file}:${site.line}`

  const before = pass && counterpartOf(lost, trial.uses, pass.uses)
  // A computed selector differs from run to run, and so has no counterpart.
  if (!before && pass && asWritten._tag === "Refused") return refusal("not-editable", asWritten.message)
  const touched = before && touchOf(before.use, before.link)
  const isShared = (it: Touch<LocatorUse>) =>
    it.link.selector === selector &&
    isNegative(it.use) &&
    (it.link.count === 0 || it.at + filtersOf(it).length === it.use.links.length - 1) &&
    (siteKey(it.link.site) === siteKey(before?.link.site) || (it.use.url === before?.use.url && it.at === before?.at))
  const judgement = judgeRepair({
    target: { selector: selectorOf(lost) },
    isChain: true,
    fault: link.count ? "several" : "none",
    locator,
    use: useOf(lost),
    isSharedWithNegative: touchesIn(allUses()).some(isShared),
    touched,
    url,
    isAtLogin: isLoginUrl(url),
    newSymptoms: newSymptomsOf(trial, pass),
    candidates: survey.candidates
  })
  if (judgement._tag === "Refused") {
    const wasHidden = judgement.reason === "removed" && touched?.fingerprint.box?.width === 0
    return wasHidden
      ? refusal("no-target", `${locator} found a hidden element, and only those that show can be found again.`)
      : refusal(judgement.reason, judgement.message)
  }
  const { was } = judgement
  const scope = scopeOf(lost, survey)
  const match = [judgement, ...judgement.twins].find(({ candidate }) => scope.includes(candidate))
  if (!match)
    return refusal(
      "twin",
      `The ${describeElement(judgement.candidate)} stands outside the part of the page that ${locator} looks in.`
    )
  const { candidate, confidence, flags } = match
  const target = await targetFor(lost, survey, candidate, touched?.count ?? 1)
  if (!target)
    return refusal(
      "no-target",
      `Nothing but its place or its content tells the ${describeElement(candidate)} from others. Give it a test id.`
    )
  const first = mendAt(site, target, options, scripts)
  if (first._tag === "Refused") return refusal("not-editable", first.message)
  if (first.splice.before === first.splice.after)
    return refusal("not-a-locator", `${locator} is right for the ${describeElement(candidate)}, which came too late.`)

  const now = { ...candidate, facts: undefined }
  const change = { before: first.before, after: first.after, url, was, now, confidence, flags }
  const alike = touchesIn(pass?.uses ?? []).filter(
    (it) =>
      it.link.selector === selector &&
      it.use.url === url &&
      it.at === before?.at &&
      it.link.element?.xpath === was.xpath
  )
  // A target chosen for an action may be made of the text that a later assertion checks.
  const isFit = (it: Touch<LocatorUse>) => target.text === undefined || useOf(it) === useOf(lost)
  const others = alike
    .filter(isFit)
    .flatMap(({ link }) => (link.site ? mendAt(link.site, target, options, scripts) : []))
  return [first, ...others].flatMap((it) =>
    it._tag === "Edited" && it.before === first.before
      ? { splice: it.splice, site: it.site, reaches: it.reaches, constant: it.constant, selector, change }
      : []
  )
}
