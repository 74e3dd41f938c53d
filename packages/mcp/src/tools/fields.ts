import { decodeSteps } from "@vera/catalog/steps"
import { between, line, optional } from "@vera/sdk/api"
import * as Schema from "effect/Schema"

/** An id or a name. */
export const Ref = line(10_000)
export const Refs = Schema.Array(Ref).pipe(Schema.maxItems(1000))

/** The reader of step files judges what is in it, and has better words for a mistake than a schema has. */
export const Loose = Schema.Record({ key: Schema.String, value: Schema.Unknown })

export const inProject = optional({ projectId: Ref })
export const inEnvironment = { ...inProject, ...optional({ environment: Ref }) }
export const asRole = optional({ role: Schema.NullOr(Ref) })
export const cursor = Schema.optional(Ref)

/** Clients give up after a minute. */
export const defaultWaitMs = 25_000
export const timeoutMs = Schema.optional(between(0, 55_000))

/** The fields of a tool that starts a run. */
export const starting = { timeoutMs, ...optional({ idempotencyKey: Ref }) }

export const steps = Schema.Array(Loose)
export const options = Schema.optional(
  Loose.annotations({ description: "More test fields: tags, variables, cleanup…" })
)

export const described = <S extends Schema.Annotable.All>(schema: S, description: string) =>
  Schema.annotations(schema, { description })

/** A test from the fields of a call. */
export const readTest = (given: {
  readonly name?: string | undefined
  readonly role?: string | null | undefined
  readonly steps?: unknown
  readonly options?: object | undefined
}) => {
  const own = Object.entries({ name: given.name, role: given.role, steps: given.steps })
  const test = { name: "Scenario", ...given.options, ...Object.fromEntries(own.filter(([, it]) => it !== undefined)) }
  return decodeSteps(test, "test")
}
