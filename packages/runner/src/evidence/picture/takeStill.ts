import type { Secrets } from "@vera/catalog/inside"
import type { CDPSession, Page } from "playwright-core"
import { atBest } from "../atBest.ts"
import { develop } from "./develop.ts"
import { openSurvey } from "./openSurvey.ts"
import { learnSurvey, secretBoxes } from "./secretBoxes.ts"
import { capture, type Moment, takeMoment } from "./takeMoment.ts"

export interface Still {
  readonly png: Buffer
  /** Else it shows the viewport alone, as it must when the page holds a secret. */
  readonly isFullPage: boolean
}

/** A page of Chromium, and a session with it. */
export interface Attached {
  readonly page: Page
  readonly session: CDPSession
}

const limitMs = 15_000
const opening = `(${openSurvey})({ secretElements: [], frameElements: [], frameIds: [] })`

/**
 * The moment of a page with no frames, by one capture and without the script that Playwright puts in each document
 * that it evaluates in. A frame that comes meanwhile is covered whole.
 */
const takeLoneMoment = async ({ page, session }: Attached, fullPage: boolean): Promise<Moment> => {
  const { result: opened } = await session.send("Runtime.evaluate", { expression: opening })
  const png = await (fullPage ? page.screenshot({ fullPage, caret: "initial", timeout: limitMs }) : capture(session))
  const { result } = await session.send("Runtime.callFunctionOn", {
    objectId: opened.objectId ?? "",
    functionDeclaration: "function () { return this.close(false) }",
    returnByValue: true
  })
  const { looks, changed }: ReturnType<ReturnType<typeof openSurvey>["close"]> = result.value
  const survey = { id: "frame", looks: looks.map((it) => JSON.parse(it)), changed, tree: undefined, children: [] }
  return { atMs: Date.now(), png, fullPagePng: undefined, survey }
}

/** One picture, covered at once with the secrets that are known by now and those that the page gives away. */
export const takeStill = async (tab: Attached, secrets: Secrets, fullPage: boolean): Promise<Still | undefined> => {
  const moment = await atBest(
    limitMs,
    tab.page.frames().length === 1
      ? takeLoneMoment(tab, fullPage)
      : takeMoment(tab.page, { secretElements: [], withTree: false, fullPage })
  )
  if (!moment) return undefined
  learnSurvey(secrets, moment.survey)
  if (secretBoxes(secrets, moment.survey)?.length === 0)
    return { png: moment.fullPagePng ?? moment.png, isFullPage: fullPage }
  // Boxes fit only the viewport's layout.
  if (fullPage) return takeStill(tab, secrets, false)
  const png = await (await develop(moment, secrets))?.png()
  return png && { png, isFullPage: false }
}
