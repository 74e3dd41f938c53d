import { Issue } from "@vera/sdk/api"
import { Badge } from "../ui/Badge.tsx"
import { capital } from "../ui/format.ts"

export const severities = Issue.fields.severity.literals
export const statuses = Issue.fields.status.literals

export const wordFor = (value: string) => capital(value.replace("_", " "))
export const optionsOf = (values: ReadonlyArray<string>) => values.map((it) => [it, wordFor(it)] as const)

const tones = {
  ...({ low: "neutral", medium: "neutral", high: "warn", critical: "bad" } as const),
  ...({ open: "info", in_progress: "warn", resolved: "good", closed: "neutral" } as const)
}

export const IssueBadge = ({ of }: { of: keyof typeof tones }) => <Badge tone={tones[of]}>{wordFor(of)}</Badge>
