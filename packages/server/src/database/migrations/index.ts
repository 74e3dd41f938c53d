import { accounts } from "./accounts.ts"
import { bugLoop } from "./bugLoop.ts"
import { coverage } from "./coverage.ts"
import { inventories } from "./inventories.ts"
import { issues } from "./issues.ts"
import { notifications } from "./notifications.ts"
import { projects } from "./projects.ts"
import { radar } from "./radar.ts"
import { releases } from "./releases.ts"
import { runs } from "./runs.ts"

/** In the order in which they run. A released one is never edited or renamed. */
export const migrations: Readonly<Record<string, string>> = {
  accounts,
  projects,
  runs,
  coverage,
  inventories,
  issues,
  releases,
  notifications,
  radar,
  bugLoop
}
