import type { CDPSession, ElementHandle, Frame, Page } from "playwright-core"
import { atBest } from "../atBest.ts"
import { type Look, openSurvey, type Tree } from "./openSurvey.ts"

/** What one document held while a picture was taken. */
export interface Survey {
  readonly id: string
  /** Just before the picture and, if that differs, just after. */
  readonly looks: ReadonlyArray<Look>
  /** The texts that came or went in between. */
  readonly changed: string
  readonly tree: Tree | undefined
  /** Undefined for a frame that did not answer. */
  readonly children: ReadonlyArray<Survey | undefined>
}

/** A picture with no mask yet, and what it takes to mask it once every secret of the attempt is known. */
export interface Moment {
  readonly atMs: number
  readonly png: Buffer
  readonly fullPagePng: Buffer | undefined
  readonly survey: Survey
}

export interface MomentOptions {
  readonly secretElements: ReadonlyArray<ElementHandle>
  readonly withTree: boolean
  readonly fullPage?: boolean | undefined
}

const frameLimitMs = 1_000
const pictureLimitMs = 10_000

/** Without Playwright's clip, Chromium leaves the emulated viewport alone, so a click under way is not disturbed. */
export const capture = async (session: CDPSession): Promise<Buffer> =>
  Buffer.from((await session.send("Page.captureScreenshot", { optimizeForSpeed: true })).data, "base64")

const viewportPng = async (page: Page): Promise<Buffer> => {
  if (page.context().browser()?.browserType().name() !== "chromium")
    return page.screenshot({ caret: "initial", timeout: pictureLimitMs })
  const session = await page.context().newCDPSession(page)
  try {
    return await capture(session)
  } finally {
    session.detach().catch(() => {})
  }
}

/** Rejects if the page navigates meanwhile, since nothing then says what the picture shows. */
export const takeMoment = async (
  page: Page,
  { secretElements, withTree, fullPage }: MomentOptions
): Promise<Moment> => {
  const handles: Array<{ dispose(): Promise<void> }> = []
  const held = <Handle extends (typeof handles)[number]>(handle: Handle) => {
    handles.push(handle)
    return handle
  }
  // The handle of an element whose document is gone answers with an error.
  const ownerOf = (element: ElementHandle) => element.ownerFrame().catch(() => null)
  const owners = await Promise.all(secretElements.map(ownerOf))

  const open = async (frame: Frame, id: string): Promise<() => Promise<Survey>> => {
    const frames = frame.childFrames()
    const frameIds = frames.map((_, index) => `${id}-${index}`)
    const frameElements = await Promise.all(frames.map((child) => child.frameElement().then(held)))
    const own = secretElements.filter((_, index) => owners[index] === frame)
    const [survey, closers] = await Promise.all([
      frame.evaluateHandle(openSurvey, { secretElements: own, frameElements, frameIds }).then(held),
      Promise.all(frames.map((child, index) => atBest(frameLimitMs, open(child, `${id}-${index}`))))
    ])
    return async () => {
      const [{ looks, changed, tree }, children] = await Promise.all([
        survey.evaluate((it, withTree) => it.close(withTree), withTree),
        Promise.all(closers.map((close) => atBest(frameLimitMs, close?.())))
      ])
      return { id, looks: looks.map((it) => JSON.parse(it)), changed, tree: tree && JSON.parse(tree), children }
    }
  }

  try {
    const close = await open(page.mainFrame(), "frame")
    const png = await viewportPng(page)
    const atMs = Date.now()
    const fullPagePng = fullPage
      ? await page.screenshot({ fullPage, caret: "initial", timeout: pictureLimitMs })
      : undefined
    return { atMs, png, fullPagePng, survey: await close() }
  } finally {
    for (const handle of handles) handle.dispose().catch(() => {})
  }
}
