import { findsNothing, type Pattern, type StepOf } from "@vera/core/steps"
import type { Page } from "playwright-core"
import { search } from "../match/bounded.ts"
import { urlTest } from "../match/urlMatching.ts"
import { allowSecret, resolveUrl } from "../origins.ts"
import type { StepContext } from "../StepContext.ts"
import { reasonOf, StepFailed } from "../StepFailed.ts"

export const navigating = <Result>(work: Promise<Result>): Promise<Result> =>
  work.catch((error) => {
    const advice = /ERR_CONNECTION_REFUSED/.test(String(error)) ? " Is the app running?" : ""
    throw new StepFailed("navigation", `The page did not load: ${reasonOf(error).replace(/\.?$/, ".")}${advice}`)
  })

const allowed = (url: string, { setting, sendsSecret }: StepContext) => {
  if (url === "about:blank") return url
  const { href } = resolveUrl(url, setting.environment)
  if (sendsSecret) allowSecret(href, setting.environment)
  return href
}

export const goto = async ({ url, waitUntil, failOnStatus }: StepOf<"goto">, context: StepContext): Promise<void> => {
  const response = await navigating(
    context.tabs.page.goto(allowed(url, context), { ...context.wait.options, waitUntil })
  )
  const { test } = context.setting
  const status = response?.status() ?? 200
  const answered = `The page answered with the status ${status}`
  if (failOnStatus && status >= 400) throw new StepFailed("navigation", `${answered}.`)
  if (failOnStatus === undefined && (status === 404 || status >= 500) && !test.importedFrom && findsNothing(test))
    throw new StepFailed(
      "navigation",
      `${answered}, and no step looks for anything on it. If that status is meant, set "failOnStatus" to false.`
    )
}

export const openTab = async ({ url }: StepOf<"openTab">, context: StepContext): Promise<void> => {
  const { tabs, wait } = context
  const href = url === undefined ? undefined : allowed(url, context)
  tabs.turnTo(await tabs.context.newPage())
  if (href) await navigating(tabs.page.goto(href, wait.options))
}

const holds = (pattern: Pattern, text: string) =>
  typeof pattern === "string"
    ? text.toLowerCase().includes(pattern.toLowerCase())
    : search(text, pattern.regex, pattern.flags) !== null

export const switchTab = async ({ index, url, title }: StepOf<"switchTab">, context: StepContext): Promise<void> => {
  const { tabs, wait, setting } = context
  const fits = async (page: Page) =>
    (url === undefined || holds(url, page.url()) || urlTest(url, setting.environment.baseUrl)(page.url())) &&
    (title === undefined || holds(title, await page.title().catch(() => "")))
  const find = async () => {
    if (index === undefined && url === undefined && title === undefined)
      return tabs.open.findLast((page) => !tabs.visited.has(page))
    for (const page of index === undefined ? tabs.open.toReversed() : [tabs.open.at(index)])
      if (page && (await fits(page))) return page
    return undefined
  }
  tabs.turnTo(await wait.until(find, "No such tab opened"))
  await tabs.page.bringToFront()
}

export const closeTab = async ({ tabs }: StepContext): Promise<void> => {
  const { page } = tabs
  const others = [...tabs.open, ...tabs.visited].filter((other) => other !== page && !other.isClosed())
  const before = others.at(-1)
  if (!before) throw new StepFailed("other", "This is the only tab, so it cannot be closed.")
  await page.close()
  tabs.turnTo(before)
}

export const wait = async ({ ms, until }: StepOf<"wait">, context: StepContext): Promise<void> => {
  if (until) await navigating(context.tabs.page.waitForLoadState(until, context.wait.options))
  if (ms === undefined) return
  const fits = ms <= context.wait.leftMs
  await context.wait.pause(ms)
  if (!fits)
    throw new StepFailed("timeout", `The wait did not end ${context.wait.within}. Raise the test's "timeoutMs".`)
}
