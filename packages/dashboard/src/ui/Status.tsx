import type { RunStatus, SuiteStatus } from "@vera/sdk/api"
import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  Zap
} from "lucide-react"
import { Badge, type Tone } from "./Badge.tsx"
import { capital } from "./format.ts"

type Any = RunStatus | SuiteStatus

const looks: Record<Any, [Tone, LucideIcon]> = {
  queued: ["neutral", CircleDashed],
  running: ["info", LoaderCircle],
  passed: ["good", CircleCheck],
  failed: ["bad", CircleX],
  flaky: ["warn", Zap],
  error: ["bad", CircleAlert],
  incomplete: ["warn", CircleAlert],
  skipped: ["neutral", CircleMinus],
  cancelled: ["neutral", Ban]
}

/** Each status has a shape of its own, so colour is never the only sign. */
export const StatusIcon = ({ status, label = capital(status) }: { status: Any; label?: string }) => {
  const [tone, Icon] = looks[status]
  return (
    <Icon className={`tone-${tone} status-${status}`} role="img" aria-label={label}>
      <title>{label}</title>
    </Icon>
  )
}

export const Status = ({ status }: { status: Any }) => {
  const [tone, Icon] = looks[status]
  return (
    <Badge tone={tone}>
      <Icon className={`status-${status}`} /> {capital(status)}
    </Badge>
  )
}
