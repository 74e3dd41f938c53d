import { StepJob, Steps } from "@vera/core/steps"
import * as Schema from "effect/Schema"
import { Id, Instant, Name, optional } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { EnvironmentName, runOptions } from "../runs/RunOptions.ts"
import { SuiteRun } from "../runs/SuiteRun.ts"

const stagesOf = <A, I>(stage: Schema.Schema<A, I>) => Schema.NonEmptyArray(stage).pipe(Schema.maxItems(50))

const variables = StepJob.fields.variables

const chainFields = {
  name: Name,
  stages: stagesOf(Schema.Struct({ testId: Id, environment: Schema.optional(EnvironmentName), variables }))
}

/** Tests of any of the workspace's projects, run in turn. Each receives the values that those before it stored. */
export const Chain = Schema.Struct({ id: Id, ...chainFields, createdAt: Instant }).annotations({ identifier: "Chain" })
export type Chain = typeof Chain.Type

const { baseUrl: _, ...chainOptions } = runOptions

export const chains = {
  list: route("GET /chains", "List chains by name", { access: "viewer", input: paging, output: Page(Chain) }),
  create: route("POST /chains", "Create a chain", { access: "member", input: chainFields, output: Chain }),
  get: route("GET /chains/:chainId", "Read a chain", { access: "viewer", input: { chainId: Id }, output: Chain }),
  update: route("PATCH /chains/:chainId", "Change a chain", {
    access: "member",
    input: { chainId: Id, ...optional(chainFields) },
    output: Chain
  }),
  remove: route("DELETE /chains/:chainId", "Delete a chain with its schedules. Its runs stay", {
    access: "member",
    input: { chainId: Id }
  }),
  run: route("POST /chains/:chainId/runs", "Run a chain. Its suite run belongs to the first stage's project", {
    access: "member",
    input: { chainId: Id, ...chainOptions },
    output: SuiteRun
  })
}

const actor = { role: Schema.NullOr(Name).annotations({ description: "Null is nobody" }), variables }

const storyFields = {
  name: Name,
  stages: stagesOf(
    Schema.Union(Schema.Struct({ ...actor, testId: Id }), Schema.Struct({ ...actor, name: Name, steps: Steps }))
  )
}

/** One story in one project, with a role for each stage. Values pass on as in a chain. */
export const ActorScenario = Schema.Struct({ id: Id, projectId: Id, ...storyFields, createdAt: Instant }).annotations({
  identifier: "ActorScenario"
})
export type ActorScenario = typeof ActorScenario.Type

export const actorScenarios = {
  list: route("GET /projects/:projectId/actor-scenarios", "List a project's actor scenarios by name", {
    access: "viewer",
    input: { projectId: Id, ...paging },
    output: Page(ActorScenario)
  }),
  create: route("POST /projects/:projectId/actor-scenarios", "Create an actor scenario", {
    access: "member",
    input: { projectId: Id, ...storyFields },
    output: ActorScenario
  }),
  get: route("GET /actor-scenarios/:actorScenarioId", "Read an actor scenario", {
    access: "viewer",
    input: { actorScenarioId: Id },
    output: ActorScenario
  }),
  update: route("PATCH /actor-scenarios/:actorScenarioId", "Change an actor scenario", {
    access: "member",
    input: { actorScenarioId: Id, ...optional(storyFields) },
    output: ActorScenario
  }),
  remove: route("DELETE /actor-scenarios/:actorScenarioId", "Delete an actor scenario with its schedules", {
    access: "member",
    input: { actorScenarioId: Id }
  }),
  run: route("POST /actor-scenarios/:actorScenarioId/runs", "Run an actor scenario", {
    access: "member",
    input: { actorScenarioId: Id, ...runOptions },
    output: SuiteRun
  })
}
