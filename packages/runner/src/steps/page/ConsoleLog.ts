import type { ConsoleMessage } from "playwright-core"
import { StepFailed } from "../StepFailed.ts"

interface Entry {
  /** The console's own, or `pageerror` for an error that nothing caught. */
  readonly type: string
  readonly text: string
  readonly location: ReturnType<ConsoleMessage["location"]> | undefined
}

const maxEntries = 10_000
const maxLength = 4_000

/** All that a test's pages have logged or thrown, kept only if a step will store it. */
export class ConsoleLog {
  private readonly kept: Array<Entry> = []

  constructor(private readonly isWanted: boolean) {}

  add(type: string, text: string, location?: Entry["location"]): void {
    if (this.isWanted && this.kept.length <= maxEntries)
      this.kept.push({ type, text: text.slice(0, maxLength), location })
  }

  /** Fails for a log that is not whole, since what is missing may be the error that a test looks for. */
  get entries(): ReadonlyArray<Entry> {
    if (this.kept.length > maxEntries)
      throw new StepFailed("other", `The page has logged more than ${maxEntries} messages, which is too many to store.`)
    return [...this.kept]
  }
}
