import type { StepOf } from "@vera/core/steps"
import type { StepContext } from "../StepContext.ts"
import { StepFailed } from "../StepFailed.ts"

/** What each page still holds down. The page may serve another test, so that is let go when this one ends. */
const held = new WeakMap<object, Set<string>>()

const hold = ({ tabs }: StepContext, name: string, isDown: boolean, release: () => Promise<void>) => {
  const names = held.get(tabs.page) ?? new Set()
  held.set(tabs.page, names)
  if (!isDown) names.delete(name)
  else {
    names.add(name)
    tabs.teardown.add(() => names.delete(name) && release())
  }
}

export const holdKey = async (step: StepOf<"key">, context: StepContext): Promise<void> => {
  if (context.sendsSecret) throw new StepFailed("other", `A secret cannot be held down. Use "type".`)
  const { keyboard } = context.tabs.page
  await keyboard[step.do](step.key)
  hold(context, step.key, step.do === "down", () => keyboard.up(step.key))
}

export const mouse = async (step: StepOf<"mouse">, context: StepContext): Promise<void> => {
  const { button = "left", count = 1 } = step
  const { mouse } = context.tabs.page
  const [x, y] = [Number(step.x ?? 0), Number(step.y ?? 0)]
  if (!Number.isFinite(x + y)) throw new StepFailed("other", `"x" and "y" must be numbers.`)
  if (step.do === "wheel") return mouse.wheel(x, y)
  if (step.x !== undefined) await mouse.move(x, y, { steps: step.do === "move" ? count : 1 })
  if (step.do === "click")
    for (let clickCount = 1; clickCount <= count; clickCount++) {
      await mouse.down({ button, clickCount })
      await mouse.up({ button, clickCount })
    }
  else if (step.do !== "move") {
    await mouse[step.do]({ button })
    hold(context, `${button} button`, step.do === "down", () => mouse.up({ button }))
  }
}
