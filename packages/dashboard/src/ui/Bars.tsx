import type { Tone } from "./Badge.tsx"

export interface Bar {
  readonly label: string
  /** Undefined where nothing was measured, which is not the same as 0. */
  readonly value: number | undefined
  readonly tone?: Tone
}

/** A small chart of a series. Its accessible name holds every value. */
export const Bars = (props: {
  label: string
  bars: ReadonlyArray<Bar>
  format: (value: number) => string
  max?: number
}) => {
  const { bars, format } = props
  const max = props.max ?? Math.max(1, ...bars.map(({ value = 0 }) => value))
  const describe = ({ label, value }: Bar) => `${label}: ${value === undefined ? "no data" : format(value)}`
  const measured = bars.filter(({ value }) => value !== undefined)
  return (
    <div role="img" aria-label={`${props.label}. ${measured.map(describe).join(", ") || "No data"}`}>
      <div className="bars">
        {bars.map((bar) => (
          <div key={bar.label} title={describe(bar)}>
            {bar.value !== undefined && (
              <div className={`tone-${bar.tone ?? "info"}`} style={{ height: `${(bar.value / max) * 100}%` }} />
            )}
          </div>
        ))}
      </div>
      <small className="bars-axis">
        <span>{bars[0]?.label}</span>
        <span>{bars.at(-1)?.label}</span>
      </small>
    </div>
  )
}
