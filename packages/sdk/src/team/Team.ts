import { VeraError } from "@vera/core"
import type { Config } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import { type ApiClient, allPages, makeApiClient } from "../api/client.ts"
import { Id } from "../api/fields.ts"
import type { Project } from "../api/groups/projects.ts"
import { oneLine } from "../report/printable.ts"
import { ask } from "./ask.ts"
import { findConnection, variable } from "./findConnection.ts"

/** A project on a server, and a client with an API token for it. */
export interface Link {
  readonly url: string
  readonly client: ApiClient
  readonly projectId: string
}

export interface TeamOptions {
  /** In place of `VERA_PROJECT_ID` and the settings' `projectId`. An id or a name. */
  readonly project?: string | undefined
  /** The deliberate command that this is, for the server's usage counters. */
  readonly command?: string | undefined
}

/** The project with this id or name, or without one, a workspace's only project. */
export const chooseProject = (
  all: ReadonlyArray<Project>,
  wanted: string | undefined
): Effect.Effect<Project, VeraError> => {
  const [found, rival] = all.filter(({ id, name }) => wanted === undefined || id === wanted || name === wanted)
  if (found && !rival) return Effect.succeed(found)
  const what = wanted === undefined ? "No project is named." : `The workspace has no project "${oneLine(wanted)}".`
  const known = all.slice(0, 20).map(({ id, name }) => `\n  ${id}  ${name}`)
  return new VeraError({
    code: "usage",
    message: `${what} Give one's id with --project or VERA_PROJECT_ID.${known.join("")}`
  })
}

const longestCountMs = 500
const restartMs = 10_000

/** Counts a command while it runs. The scope waits only a moment for that, and never fails for it. */
export const countCommand = <E>(client: Effect.Effect<ApiClient, E>, command: string | undefined) =>
  Effect.gen(function* () {
    if (command === undefined) return
    const counting = yield* Effect.forkScoped(
      Effect.ignore(Effect.flatMap(client, (it) => it.usage.record({ command })))
    )
    const endsAt = Date.now() + longestCountMs
    yield* Effect.addFinalizer(() =>
      Effect.timeoutOption(Effect.interruptible(Fiber.await(counting)), Math.max(50, endsAt - Date.now()))
    )
  })

/** One use case's dealings with a server. Nothing is read or sent until it is needed. */
export class Team {
  /** When the map was last asked for. */
  pulledAtMs = 0
  private known: Link | undefined
  private isCounted = false
  private isAway = false
  private hasAnswered = false
  private readonly untold = new Map<string, Set<string>>()

  constructor(
    private readonly config: Config,
    private readonly options: TeamOptions = {}
  ) {}

  readonly connection = Effect.suspend(() => findConnection("token", this.config)).pipe(
    Effect.map((connection) => ({ url: connection.url, client: makeApiClient(connection) }))
  )

  readonly link: Effect.Effect<Link, VeraError> = Effect.gen(this, function* () {
    if (this.known) return this.known
    const { url, client } = yield* this.connection
    const wanted = this.options.project ?? variable("VERA_PROJECT_ID") ?? this.config.projectId
    const projectId = Schema.is(Id)(wanted)
      ? wanted
      : (yield* chooseProject(yield* ask(allPages(client.projects.list)), wanted)).id
    this.known = { url, client, projectId }
    return this.known
  })

  /** Counts the command, once. */
  readonly count = Effect.suspend(() => {
    const command = this.isCounted ? undefined : this.options.command
    this.isCounted = true
    return countCommand(
      Effect.map(this.connection, ({ client }) => client),
      command
    )
  })

  /**
   * Work that no verdict depends on. If it fails, a warning gives the `loss`, such as "the history was not uploaded".
   * It must be safe to repeat, as it is while a server that was there restarts. One that stayed away gets little time
   * after that.
   */
  attempt<A>(
    loss: string,
    timeoutMs: number,
    work: (link: Link) => Effect.Effect<A, VeraError>
  ): Effect.Effect<A | undefined> {
    return Effect.suspend(() => {
      const duration = this.isAway ? Math.min(timeoutMs, 5000) : timeoutMs
      const message = `The server did not answer within ${duration / 1000} s.`
      return Effect.flatMap(this.link, work).pipe(
        Effect.retry({
          while: ({ code }) => code === "server_unreachable" && this.hasAnswered && !this.isAway,
          schedule: Schedule.upTo(Schedule.spaced("250 millis"), Math.min(restartMs, duration / 2))
        }),
        Effect.interruptible,
        Effect.timeoutFail({ duration, onTimeout: () => new VeraError({ code: "server_unreachable", message }) }),
        Effect.match({
          onSuccess: (value) => {
            this.isAway = false
            this.hasAnswered = true
            return value
          },
          onFailure: ({ code, message }) => {
            this.isAway = code === "server_unreachable"
            this.untold.set(message, (this.untold.get(message) ?? new Set<string>()).add(loss))
            return undefined
          }
        })
      )
    })
  }

  /** One line for each cause since the last call. */
  takeWarnings(): Array<string> {
    const lines = Array.from(this.untold, ([cause, losses]) => {
      const lost = new Intl.ListFormat("en").format(losses)
      return `${lost.charAt(0).toUpperCase()}${lost.slice(1)}. ${cause}`
    })
    this.untold.clear()
    return lines
  }
}
