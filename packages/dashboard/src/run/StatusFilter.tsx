import { RunStatus } from "@vera/sdk/api"
import { SelectFilter } from "../ui/filters.tsx"
import { capital } from "../ui/format.ts"

export const StatusFilter = () => (
  <SelectFilter
    label="Status"
    param="status"
    any="Any status"
    options={RunStatus.literals.map((it) => [it, capital(it)])}
  />
)
