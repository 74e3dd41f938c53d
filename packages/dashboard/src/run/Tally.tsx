import "./run.css"
import type { Counts } from "@vera/sdk/api"
import { count } from "../ui/format.ts"

const parts = [
  ["failed", "bad"],
  ["error", "bad"],
  ["quarantined", "warn"],
  ["flaky", "warn"],
  ["passed", "good"],
  ["skipped", "neutral"],
  ["cancelled", "neutral"]
] as const

/** How a suite run's tests ended. The empty part has yet to. */
export const Tally = ({ counts }: { counts: Counts }) => {
  const shown = parts.filter(([end]) => counts[end] > 0)
  const label = `${shown.map(([end]) => `${count(counts[end])} ${end}`).join(", ") || "None ended"} of ${count(counts.total)}`
  return (
    <div className="tally" role="img" aria-label={label} title={label}>
      {shown.map(([end, tone]) => (
        <div key={end} className={`tone-${tone}`} style={{ width: `${(counts[end] / counts.total) * 100}%` }} />
      ))}
    </div>
  )
}
