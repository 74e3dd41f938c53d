import { suggestNames } from "@vera/core"
import {
  type ApiClient,
  type ApiError,
  allPages,
  apiClientOver,
  Id,
  type InputOf,
  invalidInput,
  type OutputOf,
  type Page,
  type Paging,
  type Route
} from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { type Failure, invalid, notFound } from "../call/ToolError.ts"
import type { Reply } from "../reply/Reply.ts"
import type { Change } from "../Tool.ts"

/** A server's use cases, for one caller. */
export interface UseCases {
  /** The input is valid. */
  readonly call: (route: Route, input: unknown) => Effect.Effect<unknown, ApiError>
  /** Why the caller may not use a route, if so. */
  readonly denial: (route: Route) => ApiError | undefined
}

export const isId = (text: string): boolean => Schema.is(Id)(text)

const checked = (route: Route, input: unknown) =>
  Effect.mapError(Schema.decodeUnknown(route.input, { onExcessProperty: "error" })(input), invalidInput)

/** What a tool on the server works with. Every call goes through a route, with its checks, rights and audit. */
export class Team {
  readonly api: ApiClient

  constructor(private readonly useCases: UseCases) {
    this.api = apiClientOver((route, input) => Effect.flatMap(checked(route, input), (it) => useCases.call(route, it)))
  }

  /** A write that waits for its confirmation. What the route would refuse for its input or its caller is refused now. */
  propose<R extends Route>(
    route: R,
    input: InputOf<R>,
    preview: Reply,
    done: (output: OutputOf<R>) => Reply | Effect.Effect<Reply, Failure>
  ): Effect.Effect<Change, ApiError> {
    const call: Effect.Effect<OutputOf<R>, ApiError> = Effect.suspend(() => this.useCases.call(route, input))
    const apply = Effect.flatMap(call, (output) => {
      const reply = done(output)
      return Effect.isEffect(reply) ? (reply as Effect.Effect<Reply, Failure>) : Effect.succeed(reply)
    })
    return this.useCases.denial(route) ?? Effect.as(checked(route, input), { preview, apply })
  }

  /** The id of the one thing that has this id or name. Without either, that of the only one. */
  idOf(
    noun: string,
    wanted: string | undefined,
    list: (paging: Paging) => Effect.Effect<Page<{ readonly id: string; readonly name: string }>, Failure>
  ): Effect.Effect<string, Failure> {
    if (wanted !== undefined && isId(wanted)) return Effect.succeed(wanted)
    return Effect.flatMap(allPages(list), (all) => {
      const fitting = all.filter(({ name }) => wanted === undefined || name.normalize() === wanted.normalize())
      const [found, rival] = fitting
      if (found && !rival) return Effect.succeed(found.id)
      const choices = fitting.slice(0, 20).map(({ id, name }) => `${name} (${id})`)
      if (found) return invalid(`There are several ${noun}s. Give one's id: ${choices.join(", ")}.`)
      const advice = suggestNames(
        wanted ?? "",
        all.map(({ name }) => name),
        "Create one first."
      )
      return notFound(`There is no ${noun}${wanted === undefined ? "" : ` "${wanted}"`}. ${advice}`)
    })
  }

  projectId(wanted: string | undefined) {
    return this.idOf("project", wanted, this.api.projects.list)
  }

  /** As `idOf`, for what a project holds. An id needs no project. */
  idIn(
    project: string | undefined,
    noun: string,
    wanted: string,
    list: (input: Paging & { projectId: string }) => Effect.Effect<Page<{ id: string; name: string }>, Failure>
  ) {
    return this.idOf(noun, wanted, (paging) =>
      Effect.flatMap(this.projectId(project), (projectId) => list({ projectId, ...paging }))
    )
  }

  testId(project: string | undefined, wanted: string) {
    return this.idIn(project, "test", wanted, this.api.tests.list)
  }
}
