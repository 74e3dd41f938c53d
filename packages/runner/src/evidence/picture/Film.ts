import type { Secrets } from "@vera/catalog/inside"
import type { ElementHandle, Locator, Page } from "playwright-core"
import { atBest } from "../atBest.ts"
import type { Box } from "./openSurvey.ts"
import { learnSurvey, secretBoxes } from "./secretBoxes.ts"
import { type Moment, takeMoment } from "./takeMoment.ts"

/** A moment that is kept as a screenshot and a DOM snapshot, and not only as a frame of the video. */
export interface Still {
  readonly step: number | undefined
  readonly name: string
  readonly fullPage?: boolean | undefined
  readonly crop?: Box | undefined
}

export interface Shot {
  readonly moment: Moment
  readonly still: Still | undefined
}

const maxShots = 300
const maxBytes = 100_000_000
const triesForStill = 3

/** The pictures of one attempt. They stay in memory, unmasked, until it ends. */
export class Film {
  readonly shots: Array<Shot> = []
  private readonly secretElements: Array<ElementHandle> = []
  private readonly secrets: Secrets
  private pending: Promise<void> | undefined
  private timer: NodeJS.Timeout | undefined

  constructor(secrets: Secrets) {
    this.secrets = secrets
  }

  /** Covers an element whatever it shows, since a field may hold half a secret, or show it with spaces put in. */
  async conceal(locator: Locator, limitMs: number): Promise<void> {
    this.secretElements.push(...((await atBest(limitMs, locator.elementHandles())) ?? []))
  }

  private async shoot(page: Page, still: Still | undefined) {
    for (let left = still ? triesForStill : 1; left > 0 && !page.isClosed(); left--) {
      const options = { secretElements: this.secretElements, withTree: still !== undefined, fullPage: still?.fullPage }
      const moment = await takeMoment(page, options).catch(() => undefined)
      if (!moment) continue
      learnSurvey(this.secrets, moment.survey)
      // A still that cannot be masked has its DOM snapshot all the same.
      if (secretBoxes(this.secrets, moment.survey) || (still && left === 1)) return this.keep({ moment, still })
    }
  }

  private keep(shot: Shot) {
    const { shots } = this
    if (!shot.still && shots.at(-1)?.moment.png.equals(shot.moment.png)) return
    shots.push(shot)
    while (shots.length > maxShots || shots.reduce((sum, it) => sum + it.moment.png.length, 0) > maxBytes) {
      const frame = shots.findIndex((it) => !it.still)
      shots.splice(Math.max(0, frame), 1)
    }
  }

  /** Waits for the picture for at most `limitMs`. A page that is still busy with the last one gets no other. */
  async take(page: Page, still: Still | undefined, limitMs: number): Promise<void> {
    await this.settle(limitMs)
    if (this.pending) return
    this.pending = this.shoot(page, still).finally(() => {
      this.pending = undefined
    })
    await this.settle(limitMs)
  }

  async settle(limitMs: number): Promise<void> {
    if (this.pending) await atBest(limitMs, this.pending)
  }

  /** Takes frames until `stop`, ever more seldom, so that a long wait stays cheap. */
  roll(page: Page, delayMs: number, pauseMs: number): void {
    this.stop()
    const timer = setTimeout(async () => {
      if (!this.pending) await this.take(page, undefined, 5_000)
      if (this.timer === timer) this.roll(page, pauseMs, pauseMs * 1.15)
    }, delayMs)
    this.timer = timer
  }

  stop(): void {
    clearTimeout(this.timer)
    this.timer = undefined
  }
}
