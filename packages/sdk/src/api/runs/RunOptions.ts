import { Environment } from "@vera/core"
import { EvidenceMode, StepJob } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { between, line, Name, optional, text } from "../fields.ts"

export const mostTestsAtOnce = 10_000

export const Commit = Schema.String.pipe(
  Schema.pattern(/^([0-9a-f]{40}|[0-9a-f]{64})$/, { message: () => "must be a commit's full hash in lower case" })
).annotations({ examples: ["0".repeat(40)] })

/** A saved test's id, or the id that `check --json` gives a repository's test. */
export const TestKey = text(10_000).pipe(Schema.minLength(1))

export const EnvironmentName = Name.annotations({ description: "Its name or id. By default, the project's default" })

export const idempotency = optional({
  idempotencyKey: line(200).annotations({
    description: "Within a day, the same request with the same key gets the first one's run and starts no other"
  })
})

/** What the app under test was built from. */
export const buildFields = optional({ commit: Commit, branch: line(250), isDirty: Schema.Boolean })

/** The input fields of every route that starts a run. */
export const runOptions = {
  ...optional({
    environment: EnvironmentName,
    evidence: EvidenceMode.annotations({ description: "By default, always for one test and failures for several" }),
    retries: between(0, 5)
  }),
  baseUrl: Environment.fields.baseUrl.annotations({
    description: "Replaces the environment's. Secrets and roles go only to the environment's own origins"
  }),
  variables: StepJob.fields.variables,
  ...buildFields,
  ...idempotency
}
export type RunOptions = Schema.Struct.Type<typeof runOptions>

export const roleOption = optional({
  role: Schema.NullOr(Name).annotations({ description: "Overrides the test's role. Null is nobody" })
})

export const waiting = optional({
  timeoutMs: between(0, 55_000).annotations({ description: "By default, 25 seconds" }),
  after: between(0, 2 ** 31 - 1).annotations({ description: "Also answers once `changes` is above this" })
})
export type Waiting = Schema.Struct.Type<typeof waiting>
