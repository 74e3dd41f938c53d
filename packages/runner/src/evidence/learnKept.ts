import type { Secrets } from "@vera/catalog/inside"
import type { Page } from "playwright-core"
import { learnCookie, learnStored } from "../secrets/learn.ts"
import { atBest } from "./atBest.ts"

/** Learns the cookies and stored values that a page holds now, of which a script may have made some itself. */
export const learnKept = async (page: Page | undefined, secrets: Secrets, limitMs: number): Promise<void> => {
  const [cookies = [], stored = []] = await Promise.all([
    atBest(limitMs, page?.context().cookies()),
    atBest(
      limitMs,
      page?.evaluate(() => [...Object.entries(localStorage), ...Object.entries(sessionStorage)])
    )
  ])
  for (const cookie of cookies) learnCookie(secrets, cookie)
  for (const [name, value] of stored) learnStored(secrets, name, value)
}
