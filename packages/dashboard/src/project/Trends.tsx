import { api, type TrendDay } from "@vera/sdk/api"
import { usePeek } from "../data/useRead.ts"
import { useParam } from "../shell/Navigation.tsx"
import { useProject } from "../shell/place.ts"
import { Bars } from "../ui/Bars.tsx"
import { SelectFilter } from "../ui/filters.tsx"
import { duration, percent } from "../ui/format.ts"
import { Loaded } from "../ui/Loaded.tsx"
import { Section } from "../ui/Page.tsx"
import { Stat } from "../ui/Stat.tsx"

type Days = ReadonlyArray<TrendDay>

const sum = (days: Days, of: (day: TrendDay) => number) => days.reduce((total, day) => total + of(day), 0)

const perRun = (of: (day: TrendDay) => number) => (days: Days) => {
  const runs = sum(days, ({ passed, flaky, failed, error }) => passed + flaky + failed + error)
  return runs > 0 ? sum(days, of) / runs : undefined
}

const trends = [
  { label: "Pass rate", of: perRun(({ passed, flaky }) => passed + flaky), format: percent, tone: "good", max: 1 },
  { label: "Mean test duration", of: perRun(({ durationMs }) => durationMs), format: duration, tone: "info" },
  {
    label: "Time saved by selection",
    of: (days: Days) => sum(days, ({ savedMs }) => savedMs) || undefined,
    format: duration,
    tone: "info"
  }
] as const

const dayName = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" })

export const Trends = () => {
  const [days = "30"] = useParam("days", ["7", "90"])
  const query = usePeek(api.history.trends, { projectId: useProject().id, days: Number(days) }, { everyMs: 30_000 })
  return (
    <Section
      title="Trends"
      actions={
        <SelectFilter
          label="Period"
          param="days"
          any="30 days"
          options={[
            ["7", "7 days"],
            ["90", "90 days"]
          ]}
        />
      }
    >
      <Loaded query={query}>
        {({ items }) => (
          <div className="trends">
            {trends.map(({ of, tone, ...chart }) => {
              const whole = of(items)
              const bars = items.map((it) => ({ label: dayName.format(new Date(it.day)), value: of([it]), tone }))
              return (
                <Stat key={chart.label} label={chart.label} value={whole === undefined ? "–" : chart.format(whole)}>
                  <Bars {...chart} bars={bars} />
                </Stat>
              )
            })}
          </div>
        )}
      </Loaded>
    </Section>
  )
}
