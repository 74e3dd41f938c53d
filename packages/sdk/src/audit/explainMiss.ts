import type { ChangeReport } from "@vera/core"
import type { Evidence } from "@vera/impact"
import type { MissKind } from "./Trial.ts"

const uses = [
  ["browser", "loaded it in the browser"],
  ["server", "loaded it on the server"],
  ["reads", "read it"]
] as const

const verdictOn = ({ effect, detail }: ChangeReport) =>
  effect === "inert"
    ? `The edit was judged inert: ${detail}.`
    : effect === "unreached"
      ? "No test was found to reach the edit."
      : "The edit was traced to other tests only."

/** Why selection left out a test that a change breaks, as far as the footprints tell. */
export const explainMiss = (evidence: Evidence, change: ChangeReport | undefined, test: string, kind: MissKind) => {
  if (!change) return "Git shows no change for the edit."
  if (kind === "at-start") return `${verdictOn(change)} It keeps the app from building or starting.`
  const positions = evidence.rows.flatMap((row) => (row.test === test ? BigInt(row.position) : []))
  const [, use] =
    uses.find(([channel]) => positions.some((at) => (evidence.used(channel, change.path) >> at) & 1n)) ?? []
  const why =
    kind === "after-others"
      ? "The test fails only after other tests have run, so it depends on state that they leave."
      : use
        ? `The test ${use}, but its footprint shows no use of the edited part.`
        : "The test's footprint does not hold the file, so it depends on it in a way that is not recorded."
  return `${verdictOn(change)} ${why}`
}
