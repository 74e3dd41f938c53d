import type { ReactNode } from "react"

export type Tone = "neutral" | "info" | "good" | "warn" | "bad"

export const Badge = ({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) => (
  <span className={`badge tone-${tone}`}>{children}</span>
)
