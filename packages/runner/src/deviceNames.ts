import { createRequire } from "node:module"

/** The devices that can be emulated. Asking loads Playwright, which takes a moment. */
export const deviceNames = (): ReadonlyArray<string> =>
  Object.keys(createRequire(import.meta.url)("playwright-core").devices)
