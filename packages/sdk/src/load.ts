import * as Effect from "effect/Effect"

/** The use cases that `check` does not need, and so does not wait for. */
export const load = {
  agents: Effect.promise(() => import("./agent/runAgent.ts")),
  approvals: Effect.promise(() => import("./repair/approvedRepairs.ts")),
  audit: Effect.promise(() => import("./audit/auditMap.ts")),
  cover: Effect.promise(() => import("./radar/coverPages.ts")),
  doctor: Effect.promise(() => import("./doctor/diagnose.ts")),
  fix: Effect.promise(() => import("./repair/fixTests.ts")),
  importers: Effect.promise(() => import("@vera/importers")),
  init: Effect.promise(() => import("./setup/init.ts")),
  inspect: Effect.promise(() => import("./inspect/inspectPage.ts")),
  login: Effect.promise(() => import("./setup/login.ts")),
  radarHere: Effect.promise(() => import("./radar/scanHere.ts")),
  radarThere: Effect.promise(() => import("./radar/scanOnServer.ts")),
  record: Effect.promise(() => import("./record/recordTest.ts")),
  release: Effect.promise(() => import("./release/checkRelease.ts")),
  repairs: Effect.promise(() => import("./repair/repairUseCases.ts")),
  roles: Effect.promise(() => import("./role/roleUseCases.ts")),
  serverSuite: Effect.promise(() => import("./team/testServerSuite.ts")),
  tagWatch: Effect.promise(() => import("./agent/watchTags.ts")),
  teamVerify: Effect.promise(() => import("./team/verifyWithTeam.ts")),
  vault: Effect.promise(() => import("./team/serverVault.ts")),
  verify: Effect.promise(() => import("./verify/verifySteps.ts")),
  watch: Effect.promise(() => import("./watch/watchSaves.ts"))
}
