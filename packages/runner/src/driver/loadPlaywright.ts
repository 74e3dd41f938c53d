import { createRequire } from "node:module"

/** Required and not imported, since Node would first scan megabytes of it for the names that it exports. */
export const loadPlaywright = (): typeof import("playwright-core") => createRequire(import.meta.url)("playwright-core")

/** The devices that can be emulated. */
export const deviceNames = (): ReadonlyArray<string> => Object.keys(loadPlaywright().devices)
