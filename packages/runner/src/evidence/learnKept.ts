import type { Secrets } from "@vera/catalog/inside"
import type { CDPSession, Page } from "playwright-core"
import { learnCookie, learnStored } from "../secrets/learn.ts"
import { atBest } from "./atBest.ts"

const readStored = () => [...Object.entries(localStorage), ...Object.entries(sessionStorage)]

const storedIn = async (session: CDPSession): Promise<ReturnType<typeof readStored> | undefined> =>
  (await session.send("Runtime.evaluate", { expression: `(${readStored})()`, returnByValue: true })).result.value

/**
 * Learns the cookies and stored values that a page holds now, of which a script may have made some itself. A `session`
 * spares a new document the script that Playwright evaluates with.
 */
export const learnKept = async (
  page: Page | undefined,
  secrets: Secrets,
  limitMs: number,
  session?: CDPSession
): Promise<void> => {
  const [cookies = [], stored = []] = await Promise.all([
    atBest(limitMs, page?.context().cookies()),
    atBest(limitMs, session ? storedIn(session) : page?.evaluate(readStored))
  ])
  for (const cookie of cookies) learnCookie(secrets, cookie)
  for (const [name, value] of stored) learnStored(secrets, name, value)
}
