import type { FileChange } from "../git/changesSince.ts"
import type { Analyser } from "../outline/analysers.ts"
import type { Outlines } from "../outline/Outlines.ts"
import type { Impact } from "./Impact.ts"

/** A file's outline before and after a change. A side on which it does not exist has none. */
export interface Sides<A> {
  readonly before: A | undefined
  readonly after: A | undefined
  /** Neither side could be parsed, so the change can only be judged as one to the whole file. */
  readonly isOpaque: boolean
}

/** A change to judge. With `isWhole`, nothing is known of the old content, and all of the file counts as edited. */
export interface Change extends FileChange {
  readonly isWhole?: boolean
}

/** Undefined when the change cannot be read; `impact` then selects every test and says why. */
export const readSides = async <A>(
  outlines: Outlines,
  analyser: Analyser<A>,
  { path, before, after, isWhole }: Change,
  impact: Impact
): Promise<Sides<A> | undefined> => {
  const [old, now] = await Promise.all(
    [isWhole ? undefined : before, after].map((hash) => hash && outlines.of(analyser, path, hash))
  )
  const [earlier, later] = [old || undefined, now || undefined]
  if (earlier?.failure === "unavailable" || later?.failure === "unavailable")
    impact.selectAll("blind", "one of its two versions is no longer to be had")
  else if (later?.failure && earlier?.outline)
    impact.selectAll(
      "global",
      `it no longer parses${later.where ? ` (${later.where})` : ""}, which can break the build`
    )
  else return { before: earlier?.outline, after: later?.outline, isOpaque: Boolean(earlier?.failure ?? later?.failure) }
  return undefined
}
