import { account } from "./groups/account.ts"
import { admin } from "./groups/admin.ts"
import { ai } from "./groups/ai.ts"
import { audit, usage } from "./groups/audit.ts"
import { coverage } from "./groups/coverage.ts"
import { environments } from "./groups/environments.ts"
import { history, quarantine } from "./groups/history.ts"
import { inspections } from "./groups/inspections.ts"
import { issues } from "./groups/issues.ts"
import { journeys } from "./groups/journeys.ts"
import { leases } from "./groups/leases.ts"
import { maps } from "./groups/maps.ts"
import { notifications } from "./groups/notifications.ts"
import { projects } from "./groups/projects.ts"
import { radar } from "./groups/radar.ts"
import { releases } from "./groups/releases.ts"
import { repairs } from "./groups/repairs.ts"
import { rules } from "./groups/rules.ts"
import { runs, scenarios } from "./groups/runs.ts"
import { schedules } from "./groups/schedules.ts"
import { actorScenarios, chains } from "./groups/stages.ts"
import { suiteRuns, suites } from "./groups/suites.ts"
import { testProposals } from "./groups/testProposals.ts"
import { tests } from "./groups/tests.ts"
import { tokens } from "./groups/tokens.ts"
import { roles, secrets } from "./groups/vault.ts"
import { invitations, members, workspaces } from "./groups/workspaces.ts"
import { nameRoutes, type Route } from "./Route.ts"

/** The contract of `/api/v1`. The server's routes, the client and the OpenAPI document are all made from it. */
export const api = nameRoutes({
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
})
export type Api = typeof api

export const allRoutes: ReadonlyArray<Route> = Object.values(api).flatMap((group) => Object.values<Route>(group))
