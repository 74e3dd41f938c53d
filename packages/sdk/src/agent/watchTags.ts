import { randomUUID } from "node:crypto"
import { VeraError } from "@vera/core"
import { count } from "@vera/core/plain"
import { readSettings } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Queue from "effect/Queue"
import { type ApiClient, allPages } from "../api/client.ts"
import { shakeHands } from "../setup/login.ts"
import { ask } from "../team/ask.ts"
import { awaitSuiteRun, cancelSuiteRun } from "../team/followSuiteRun.ts"
import { hasServer } from "../team/hasServer.ts"
import type { VeraOptions } from "../Vera.ts"
import { watchFolder } from "../watch/watchFolder.ts"
import { locate, type WatchOptions } from "../watch/watchSaves.ts"
import type { TagWatchEvent } from "./AgentEvent.ts"
import { openAgent } from "./openAgent.ts"

export interface TagWatchOptions extends Omit<WatchOptions, "base"> {
  /** The server's tests with one of these tags run after each save. By default, `smoke`. */
  readonly tags?: ReadonlyArray<string> | undefined
  readonly onEvent?: ((event: TagWatchEvent) => void) | undefined
}

/** The projects of the workspace that have such tests, each with their ids. */
const findTagged = (client: ApiClient, tags: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    const matchesIn = (projectId: string) =>
      Effect.forEach(tags, (tag) => allPages((paging) => client.tests.list({ projectId, tag: [tag], ...paging }))).pipe(
        Effect.map((lists) => ({ projectId, testIds: [...new Set(lists.flat().map(({ id }) => id))] }))
      )
    const projects = yield* allPages(client.projects.list)
    const all = yield* Effect.forEach(
      projects,
      ({ id, name }) => Effect.map(matchesIn(id), (it) => ({ ...it, name })),
      { concurrency: 4 }
    )
    return all.filter(({ testIds }) => testIds.length > 0)
  })

/** After each save, whatever it changed, queues the workspace's tests with a tag, and serves as an agent until they end. */
export const watchTags = (options: VeraOptions, given: TagWatchOptions): Effect.Effect<never, VeraError> =>
  Effect.gen(function* () {
    const { debounceMs = 500, max = 50, retries, workers, onEvent = () => {} } = given
    const tags = (given.tags ?? ["smoke"]).map((tag) => tag.replace(/^@/, ""))
    const { root, folder, absolute, cwd } = yield* locate(options, given.dir)
    const { config } = yield* readSettings(root, cwd)
    if (!hasServer(config))
      return yield* new VeraError({
        code: "usage",
        message:
          'Without --affected, watch queues tests on a Vera server, and none is set up. To run the tests that each save needs on this machine, use "vera-agent watch . --affected".'
      })
    const { client } = yield* shakeHands("token", config)
    const { work } = yield* openAgent(options, config, { workers, onEvent })

    const broken = (error: VeraError) => Effect.sync(() => onEvent({ _tag: "Broken", error }))
    const runProject = (project: {
      readonly projectId: string
      readonly testIds: Array<string>
      readonly name: string
    }) =>
      Effect.gen(function* () {
        // What is saved is in no commit, so these runs must not speak for the default branch.
        const request = { ...project, environment: options.env, retries, isDirty: true, idempotencyKey: randomUUID() }
        const queued = yield* ask(client.suiteRuns.start(request))
        onEvent({ _tag: "Queued", suiteRun: queued })
        return yield* Effect.onError(awaitSuiteRun(client, queued), () => cancelSuiteRun(client, queued))
      }).pipe(Effect.catchAll((error) => Effect.as(broken(error), undefined)))

    const pass = Effect.gen(function* () {
      const projects = yield* ask(findTagged(client, tags))
      const total = projects.reduce((sum, it) => sum + it.testIds.length, 0)
      const refuse = (message: string) => new VeraError({ code: "no_tests", message })
      if (total === 0)
        return yield* refuse(
          `No test on the server is tagged ${tags.join(" or ")}, so nothing ran. Name a tag with --tag.`
        )
      if (total > max) return yield* refuse(`This pass needs ${count(total, "test")}, over --max ${max}. None was run.`)
      const running = yield* Effect.forkScoped(Effect.forEach(projects, runProject, { concurrency: "unbounded" }))
      yield* work({ until: Fiber.await(running) })
      for (const suiteRun of yield* Fiber.join(running)) if (suiteRun) onEvent({ _tag: "Finished", suiteRun })
    }).pipe(Effect.scoped, Effect.catchAll(broken))

    const writes = yield* Queue.dropping<void>(1)
    const watcher = yield* watchFolder(root, folder, (paths) => {
      if (paths.some((path) => !path.endsWith(".log"))) writes.unsafeOffer(undefined)
    })
    onEvent({ _tag: "Armed", folder: absolute, tags })
    const quiet = Effect.repeat(Effect.timeoutOption(Queue.take(writes), debounceMs), {
      until: (it) => it._tag === "None"
    })
    const settled = Effect.timeoutOption(quiet, debounceMs + 10_000)
    return yield* Effect.forever(Effect.all([Queue.take(writes), settled, pass, watcher.refresh]))
  }).pipe(Effect.scoped)
