import { afterAll } from "vitest"
import { cleanups } from "./packages/runner/test/cleanups.ts"

// A module loads once for all the files of a process, but this runs for each.
afterAll(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())))
