import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react"
import type { ReactNode } from "react"
import type { Tone } from "./Badge.tsx"

const icons = { neutral: Info, info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert }

export const Notice = (props: { tone?: Tone; action?: ReactNode; children: ReactNode }) => {
  const { tone = "info" } = props
  const Icon = icons[tone]
  return (
    <div className={`notice tone-${tone}`} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div className="grow">{props.children}</div>
      {props.action}
    </div>
  )
}
