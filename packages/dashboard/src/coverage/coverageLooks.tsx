import type { CoverageStatus } from "@vera/sdk/api"
import { Badge } from "../ui/Badge.tsx"
import { capital } from "../ui/format.ts"

export const kinds = {
  files: {
    label: "Source files",
    parts: "Functions",
    legend: "A tile's area is its number of functions, and its bar the share of them that a test ran.",
    advice: "Run the suite once on a clean checkout of the default branch, in a repository that is connected."
  },
  pages: {
    label: "Pages",
    parts: "Addresses",
    legend: "The pages that the radar, journeys and tests know of.",
    advice: "Pages appear as tests visit them, and as the radar finds them."
  },
  journeys: {
    label: "Journeys",
    parts: "Pages",
    legend: "A journey is covered when one test visits all of its pages.",
    advice: "A journey names a path through the app, such as from the cart to the receipt. It never runs."
  },
  rules: {
    label: "Rules",
    parts: "Files and routes",
    legend: "A rule is covered when a test claims it, and partial when tests only reach its files or routes.",
    advice: "A rule is something that must stay true. Add one here, or to .vera/rules.json."
  }
}

export const tones = { uncovered: "bad", partial: "warn", covered: "good" } as const

export const CoverageBadge = ({ status }: { status: CoverageStatus }) => (
  <Badge tone={tones[status]}>{capital(status)}</Badge>
)
