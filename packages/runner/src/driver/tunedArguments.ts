import { countedFeatures, withFeatures } from "../browser/chromiumFeatures.ts"

const disabledFeatures = [
  ...countedFeatures,
  // A streamed script is parsed again even when V8 still holds its code from the test before.
  "ScriptStreaming"
]

const flags = [
  // A page that goes to another site keeps its process, and with it V8's counts and compiled code.
  "--disable-site-isolation-trials"
]

/** Playwright's arguments for Chromium, with those that make it faster. None changes what a page can observe. */
export const tunedArguments = (args: ReadonlyArray<string>): Array<string> =>
  withFeatures([...args, ...flags], "disable", disabledFeatures)
