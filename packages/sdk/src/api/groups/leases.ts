import { Role } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { Content } from "../Content.ts"
import { between, Id, line, Name, optional } from "../fields.ts"
import { route } from "../Route.ts"
import { buildFields, idempotency } from "../runs/RunOptions.ts"
import { SuiteRun } from "../runs/SuiteRun.ts"
import { Lease, Progress, WorkResult } from "../runs/Work.ts"
import { artifactFields, mostArtifactBytes } from "./runs.ts"

/** A lease's token is of no use without the agent token that took it. */
const held = { runId: Id, token: line(100) }

// The run's own row records who held it, and polls on a timer are not usage.
const traits = { access: "agent", isAudited: false, isCounted: false, isAtomic: false } as const
const maxBodyBytes = 8 * 2 ** 20

const Taken = Schema.Struct({ lease: Schema.NullOr(Lease) })

export const leases = {
  take: route("POST /leases", "Take the next run that waits for an agent, waiting for one to be queued", {
    ...traits,
    input: { waitMs: between(0, 55_000) },
    output: Taken
  }),
  queued: route("GET /leases/queued", "Count the runs that wait for an agent", {
    ...traits,
    output: Schema.Struct({ runs: Schema.Int })
  }),
  renew: route("POST /leases/:runId/renew", "Extend a lease, and mark its run as started", {
    ...traits,
    input: { ...held, progress: Schema.optional(Progress) },
    maxBodyBytes
  }),
  finish: route("POST /leases/:runId/finish", "Give a run its result, and with `takesNext` take a run that waits", {
    ...traits,
    input: { ...held, result: WorkResult, takesNext: Schema.optional(Schema.Boolean) },
    output: Taken,
    maxBodyBytes
  }),
  release: route("POST /leases/:runId/release", "Give a run back unfinished", { ...traits, input: held }),
  upload: route("PUT /leases/:runId/artifacts/:attempt/:name", "Send a file of a run", {
    ...traits,
    input: { ...held, ...artifactFields, content: Content },
    maxBodyBytes: mostArtifactBytes
  }),
  secrets: route("POST /leases/:runId/secrets", "Get the secrets of a run's environment", {
    ...traits,
    input: held,
    output: Schema.Struct({ secrets: Schema.Record({ key: Schema.String, value: Schema.String }) })
  }),
  role: route("POST /leases/:runId/role", "Get the role that a run acts as", {
    ...traits,
    input: held,
    output: Schema.Struct({ role: Schema.NullOr(Role) })
  }),
  refreshRole: route("PUT /leases/:runId/role", "Give that role a new session, unless it has changed meanwhile", {
    ...traits,
    input: {
      ...held,
      role: Role,
      replacesMs: Schema.JsonNumber.annotations({ description: "The `capturedAtMs` of the role as it was read" })
    },
    maxBodyBytes
  }),
  lockRole: route("POST /leases/:runId/role/lock", "Keep that role from other runs, if none has it", {
    ...traits,
    input: held,
    output: Schema.Struct({ isLocked: Schema.Boolean })
  }),
  unlockRole: route("POST /leases/:runId/role/unlock", "Let other runs have that role", { ...traits, input: held }),
  startSuite: route("POST /leases/suite-runs", "Queue a suite by name, in an environment that agents run", {
    access: "agent",
    input: {
      suite: Name.annotations({ description: "Its name or id" }),
      ...optional({ projectId: Id, environment: Name }),
      ...buildFields,
      ...idempotency
    },
    output: SuiteRun
  })
}
