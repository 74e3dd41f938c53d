import { type api, type CoverageKind, CoverageStatus, type OutputOf } from "@vera/sdk/api"
import { Link } from "wouter"
import { count } from "../ui/format.ts"
import { kinds, tones } from "./coverageLooks.tsx"

/** A card for each kind, which also picks it. */
export const Tallies = (props: {
  tallies: OutputOf<typeof api.coverage.map>["tallies"]
  current: CoverageKind
  hrefOf: (kind: CoverageKind) => string
}) => (
  <nav className="cards" aria-label="Kinds">
    {(["files", "pages", "journeys", "rules"] as const).map((kind) => {
      const tally = props.tallies[kind]
      const total = tally.uncovered + tally.partial + tally.covered
      return (
        <Link
          key={kind}
          className="card stat kind-tally"
          href={props.hrefOf(kind)}
          aria-current={kind === props.current || undefined}
        >
          <span className="muted">{kinds[kind].label}</span>
          <strong>
            {count(total - tally.covered)} <small>of {count(total)} with gaps</small>
          </strong>
          <span className="kind-tally-bar">
            {CoverageStatus.literals.map(
              (it) => tally[it] > 0 && <span key={it} className={`tone-${tones[it]}`} style={{ flexGrow: tally[it] }} />
            )}
          </span>
          <small>
            {count(tally.uncovered)} uncovered, {count(tally.partial)} partial
          </small>
        </Link>
      )
    })}
  </nav>
)
