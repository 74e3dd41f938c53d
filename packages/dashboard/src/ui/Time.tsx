import { useSyncExternalStore } from "react"

const relative = new Intl.RelativeTimeFormat("en", { style: "short" })
const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" })
const day = new Intl.DateTimeFormat("en", { dateStyle: "medium" })

const describe = (at: Date) => {
  const minutes = (at.getTime() - Date.now()) / 60_000
  const size = Math.abs(minutes)
  if (size < 1) return minutes > 0.5 ? "in a moment" : "just now"
  if (size < 59.5) return relative.format(Math.round(minutes), "minute")
  if (size < 23.5 * 60) return relative.format(Math.round(minutes / 60), "hour")
  return size < 30 * 1440 ? relative.format(Math.round(minutes / 1440), "day") : day.format(at)
}

const everyHalfMinute = (tick: () => void) => {
  const timer = setInterval(tick, 30_000)
  return () => clearInterval(timer)
}

/** Such as `5 min. ago`, with the exact time on hover. */
export const Time = ({ at, never = "never" }: { at: string | null | undefined; never?: string }) => {
  const text = useSyncExternalStore(everyHalfMinute, () => (at ? describe(new Date(at)) : never))
  return at ? (
    <time dateTime={at} title={exact.format(new Date(at))}>
      {text}
    </time>
  ) : (
    text
  )
}
