import { stripVTControlCharacters } from "node:util"
import { describeTarget, type Failure } from "@vera/core/steps"
import type { Stopped } from "../Interpreter.ts"
import type { Tabs } from "../page/Tabs.ts"
import { StepFailed } from "../StepFailed.ts"
import { diagnosisMs, type StepSetting } from "../StepSetting.ts"
import { strayTestId } from "../target/strayTestId.ts"
import { Wait } from "../Wait.ts"
import { classify } from "./classify.ts"
import { NearMisses } from "./nearMisses.ts"

/** Together these keep a failure near 400 tokens. */
const limits = { message: 240, value: 160, url: 120, line: 120, target: 180, lines: 2, requests: 3 }

const clip = (text: string, length: number, from = 0) => {
  const part = text.slice(from, from + length).replace(/\p{Surrogate}/gu, "")
  return `${from > 0 ? "…" : ""}${part}${from + length < text.length ? "…" : ""}`
}

/** Where to start showing two long texts so that their first difference is in view. */
const startOfDifference = (a = "", b = "") => {
  let at = 0
  while (at < a.length && a[at] === b[at]) at++
  return at > limits.value - 30 ? at - 30 : 0
}

const causeOf = ({ error, step }: Stopped, { signal }: StepSetting, tabs: Tabs | undefined): StepFailed => {
  if (signal.aborted) return new StepFailed("timeout", "The test was stopped.")
  if (tabs?.crashed.has(tabs.page)) return new StepFailed("crash", "The page crashed.")
  if (tabs?.context.browser()?.isConnected() === false)
    return new StepFailed("crash", "The browser crashed or was closed.")
  if (tabs?.page.isClosed() && step.action !== "http" && step.action !== "switchTab")
    return new StepFailed(
      tabs.open.length > 0 ? "other" : "crash",
      `The tab has closed. Turn to another with "switchTab" or "closeTab".`
    )
  return classify(error, step)
}

/** Describes a failure in few words, none of them a secret. */
export const explain = async (stopped: Stopped, setting: StepSetting, tabs: Tabs | undefined): Promise<Failure> => {
  const { redactor, test, environment, signal } = setting
  const cause = causeOf(stopped, setting, tabs)
  const { kind, facts } = cause
  let { message } = cause
  const near = tabs && new NearMisses(tabs.page, test.testIdAttribute ?? environment.testIdAttribute)
  const { target } = facts
  const search = async () => {
    if (!tabs || !near || !target) return
    if (kind === "target-ambiguous") return near.among(target)
    const broken = await near.brokenPart(target)
    if (broken !== target) message = `No element matches ${describeTarget(broken)}, which the target is inside.`
    const advice = await strayTestId(tabs.page, broken, setting)
    if (advice) message = `No element matches ${describeTarget(broken)}. ${advice}`
    await near.like(broken)
  }
  // A page that is hung or changing still has its failure told, with fewer suggestions.
  await new Wait(diagnosisMs, signal).limit(search(), () => new StepFailed("timeout", "")).catch(() => {})

  // Masking comes first: no redactor knows a secret that was cut short.
  const clean = (text: string) => stripVTControlCharacters(redactor.mask(text)).replace(/\s*\n\s*/g, " ")
  const line = (text: string) => clip(clean(text), limits.line)
  const [expected, seen] = [facts.expected, facts.seen].map((text) => (text === undefined ? undefined : clean(text)))
  const from = startOfDifference(expected, seen)
  const origin = environment.baseUrl && `${new URL(environment.baseUrl).origin}/`
  const short = (url: string) => line(origin && url.startsWith(origin) ? url.slice(origin.length - 1) : url)
  const { pageErrors, consoleErrors, failedRequests } = tabs?.problems ?? {}
  const thrown = pageErrors?.items ?? []
  // Frameworks log the errors that they also throw.
  const logged = (consoleErrors?.items ?? []).filter((text) => !thrown.some((error) => text.includes(error)))
  const isShown = (json: string) => json.length <= limits.target && !redactor.isIn(json)
  return {
    kind,
    step: stopped.index,
    message: clip(clean(message), limits.message),
    ...(expected !== undefined && { expected: clip(expected, limits.value, from) }),
    ...(seen !== undefined && { seen: clip(seen, limits.value, from) }),
    ...(tabs && stopped.step.action !== "http" && { url: clip(clean(tabs.page.url()), limits.url) }),
    nearMisses: (near?.found ?? [])
      .filter((one) => isShown(JSON.stringify(one.target)))
      .map((one) => ({ ...one, text: clip(clean(one.text), 50) })),
    pageErrors: thrown.slice(-limits.lines).map(line),
    consoleErrors: logged.slice(-limits.lines).map(line),
    failedRequests: (failedRequests?.items ?? [])
      .slice(-limits.requests)
      .map((request) => ({ ...request, url: short(request.url) }))
  }
}
