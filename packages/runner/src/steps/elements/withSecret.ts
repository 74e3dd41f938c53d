import type { Target } from "@vera/core/steps"
import type { ElementHandle, Frame } from "playwright-core"
import { allowSecret, frameUrl } from "../origins.ts"
import type { StepContext } from "../StepContext.ts"

/**
 * Acts on an element once its frame is known to be the app's. A handle dies with its document, so no navigation can
 * come between the check and the act, as it could with a locator. An element that is replaced is looked for again.
 */
export const withSecret = async <Result>(
  { locate, wait, setting }: StepContext,
  target: Target,
  act: (element: ElementHandle<HTMLElement | SVGElement>) => Promise<Result>
): Promise<Result> => {
  for (;;) {
    const element = await locate(target).elementHandle(wait.options)
    try {
      if (!element) continue
      allowSecret(frameUrl(await element.ownerFrame()), setting.environment)
      return await act(element)
    } catch (error) {
      if (!/not attached to the DOM/.test(String(error)) || wait.isOver) throw error
    } finally {
      void element?.dispose().catch(() => {})
    }
  }
}

/** The frame that keys go to. */
export const focusedFrame = async (frame: Frame): Promise<Frame> => {
  if (frame.childFrames().length === 0) return frame
  for (const owner of await frame.locator("iframe, frame, object, embed").elementHandles()) {
    const child = await owner.contentFrame()
    const hasFocus = await owner.evaluate((node) => Reflect.get(node.getRootNode(), "activeElement") === node)
    await owner.dispose()
    if (child && hasFocus) return focusedFrame(child)
  }
  return frame
}
