import { environments } from "./environment/environments.ts"
import { history } from "./history/history.ts"
import { quarantine } from "./history/quarantine.ts"
import { leases } from "./lease/leases.ts"
import { projects } from "./project/projects.ts"
import { runs } from "./run/runs.ts"
import { scenarios } from "./run/scenarios.ts"
import { schedules } from "./schedule/schedules.ts"
import { actorScenarios, chains } from "./suite/stages.ts"
import { suiteRuns } from "./suite/suiteRuns.ts"
import { suites } from "./suite/suites.ts"
import { tests } from "./test/tests.ts"
import { tokens } from "./token/tokens.ts"
import { roles, secrets } from "./vault/vault.ts"

/** Grouped as the contract is. Each is served at its route. */
export const useCases = {
  tokens,
  projects,
  environments,
  secrets,
  roles,
  tests,
  runs,
  scenarios,
  suites,
  suiteRuns,
  chains,
  actorScenarios,
  schedules,
  history,
  quarantine,
  leases
}
