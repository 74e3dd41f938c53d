import { account } from "./account/account.ts"
import { admin } from "./admin/admin.ts"
import { ai } from "./ai/ai.ts"
import { audit } from "./audit/audit.ts"
import { coverage } from "./coverage/coverage.ts"
import { environments } from "./environment/environments.ts"
import { history } from "./history/history.ts"
import { quarantine } from "./history/quarantine.ts"
import { issues } from "./issue/issues.ts"
import { journeys } from "./journey/journeys.ts"
import { leases } from "./lease/leases.ts"
import { maps } from "./map/maps.ts"
import { notifications } from "./notification/notifications.ts"
import { projects } from "./project/projects.ts"
import { testProposals } from "./proposal/testProposals.ts"
import { radar } from "./radar/radar.ts"
import { releases } from "./release/releases.ts"
import { repairs } from "./repair/repairs.ts"
import { rules } from "./rule/rules.ts"
import { inspections } from "./run/inspections.ts"
import { runs } from "./run/runs.ts"
import { scenarios } from "./run/scenarios.ts"
import { schedules } from "./schedule/schedules.ts"
import { actorScenarios, chains } from "./suite/stages.ts"
import { suiteRuns } from "./suite/suiteRuns.ts"
import { suites } from "./suite/suites.ts"
import { tests } from "./test/tests.ts"
import { tokens } from "./token/tokens.ts"
import { usage } from "./usage/usage.ts"
import { roles, secrets } from "./vault/vault.ts"
import { invitations } from "./workspace/invitations.ts"
import { members } from "./workspace/members.ts"
import { workspaces } from "./workspace/workspaces.ts"

/** Grouped as the contract is. Each is served at its route. */
export const useCases = {
  account,
  workspaces,
  members,
  invitations,
  audit,
  usage,
  admin,
  tokens,
  projects,
  rules,
  maps,
  journeys,
  coverage,
  issues,
  environments,
  secrets,
  roles,
  tests,
  runs,
  scenarios,
  inspections,
  testProposals,
  ai,
  suites,
  suiteRuns,
  chains,
  actorScenarios,
  schedules,
  history,
  quarantine,
  releases,
  radar,
  repairs,
  notifications,
  leases
}
