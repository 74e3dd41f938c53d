import { within } from "../inside/within.ts"

/** The result of some work, or undefined if it fails or is late. Evidence must never fail or hang a test. */
export const atBest = <A>(limitMs: number, work: Promise<A> | undefined): Promise<A | undefined> =>
  within(limitMs, Promise.resolve(work)).catch(() => undefined)
