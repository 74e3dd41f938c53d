import type { Secrets } from "@vera/catalog/inside"
import type { Page } from "playwright-core"
import { atBest } from "../atBest.ts"
import { develop } from "./develop.ts"
import { learnSurvey, secretBoxes } from "./secretBoxes.ts"
import { takeMoment } from "./takeMoment.ts"

export interface Still {
  readonly png: Buffer
  /** Else it shows the viewport alone, as it must when the page holds a secret. */
  readonly isFullPage: boolean
}

const limitMs = 15_000

/** One picture, covered at once with the secrets that are known by now and those that the page gives away. */
export const takeStill = async (page: Page, secrets: Secrets, fullPage: boolean): Promise<Still | undefined> => {
  const moment = await atBest(limitMs, takeMoment(page, { secretElements: [], withTree: false, fullPage }))
  if (!moment) return undefined
  learnSurvey(secrets, moment.survey)
  if (secretBoxes(secrets, moment.survey)?.length === 0)
    return { png: moment.fullPagePng ?? moment.png, isFullPage: fullPage }
  const png = await (await develop(moment, secrets))?.png()
  return png && { png, isFullPage: false }
}
