import type { ReactNode } from "react"

/** Labelled values in a row. One without a value is left out. */
export const Facts = ({ facts }: { facts: Record<string, ReactNode> }) => (
  <dl className="facts">
    {Object.entries(facts).map(
      ([label, value]) =>
        (value || value === 0) && (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        )
    )}
  </dl>
)
