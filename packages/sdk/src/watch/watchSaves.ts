import { realpathSync, statSync } from "node:fs"
import { resolve } from "node:path"
import { isOwnPath, repositoryPath } from "@vera/catalog"
import { VeraError } from "@vera/core"
import { findRepository, type WorkspaceOptions } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Mailbox from "effect/Mailbox"
import * as Option from "effect/Option"
import * as Queue from "effect/Queue"
import * as Stream from "effect/Stream"
import { Authorship } from "./Authorship.ts"
import { gitOperation } from "./gitOperation.ts"
import { openPasses, type PassOptions, type PortsOf } from "./openPasses.ts"
import type { WatchEvent } from "./WatchEvent.ts"
import { watchFolder } from "./watchFolder.ts"

export interface WatchOptions extends PassOptions {
  /** Only saves below this folder start a pass. By default, `cwd`. */
  readonly dir?: string | undefined
  /** How long no file must be written before a pass starts. By default, 500. */
  readonly debounceMs?: number | undefined
}

const pollMs = 200
/** Long enough for the steps of one save, such as a write and a rename, to come together. */
const settleMs = 30
/** A file that is written without end must not put off every pass. */
const longestDelayMs = 10_000

export const locate = (options: WorkspaceOptions, dir = ".") =>
  Effect.gen(function* () {
    const cwd = resolve(options.cwd ?? ".")
    if (
      !(yield* Effect.orElseSucceed(
        Effect.try(() => statSync(resolve(cwd, dir)).isDirectory()),
        () => false
      ))
    )
      return yield* new VeraError({
        code: "usage",
        message: `There is no folder "${dir}". Name one to watch, such as ".".`
      })
    const absolute = realpathSync.native(resolve(cwd, dir))
    const { root } = yield* findRepository(absolute)
    const folder = repositoryPath(root, absolute)
    const isHere = isOwnPath(repositoryPath(root, realpathSync.native(cwd)))
    return { root, folder: folder && `${folder}/`, absolute, cwd: isHere ? cwd : absolute }
  })

const loop = (options: WorkspaceOptions, given: WatchOptions, ports: PortsOf, emit: (event: WatchEvent) => void) =>
  Effect.gen(function* () {
    const { debounceMs = 500 } = given
    const { root, folder, absolute, cwd } = yield* locate(options, given.dir)
    const authorship = new Authorship(root)
    const writes = yield* Queue.dropping<void>(1)
    const watcher = yield* watchFolder(root, folder, (paths) => {
      authorship.noteWrites(paths)
      if (paths.length === 0 || paths.some((path) => authorship.counts(path) && !path.endsWith(".log")))
        writes.unsafeOffer(undefined)
    })
    const operation = yield* gitOperation(root)
    const passes = yield* openPasses({ options: { ...options, cwd }, given, ports, folder, authorship, emit })
    emit({ _tag: "Armed", folder: absolute, due: passes.due })

    const gitIsDone = Effect.gen(function* () {
      // Editors run git all the time, and its lock is gone again in a moment.
      for (let polls = 0, busy = operation(); busy; polls++, busy = operation()) {
        if (polls === 5) emit({ _tag: "Paused", ...busy })
        yield* Effect.sleep(pollMs)
      }
    })

    // The pass is planned while the debounce runs out, and planned anew if another write comes.
    const plan = Effect.zipLeft(
      Effect.delay(
        Effect.zipRight(gitIsDone, passes.plan),
        Math.min(debounceMs, Math.max(settleMs, debounceMs - 2000))
      ),
      Effect.sleep(debounceMs),
      { concurrent: true }
    )
    const debounced = Effect.gen(function* () {
      const deadline = Date.now() + debounceMs + longestDelayMs
      while (Date.now() < deadline || operation()) {
        const planned = yield* Effect.race(Effect.asSome(plan), Effect.as(Queue.take(writes), Option.none()))
        if (Option.isSome(planned) && !operation()) return planned.value
      }
      return yield* plan
    })

    while (true) {
      yield* Queue.take(writes)
      yield* passes.act(yield* debounced)
      yield* watcher.refresh
    }
  })

/** The save loop. It never ends by itself, and fails only if it cannot start or can no longer watch. */
export const watchSaves = (
  options: WorkspaceOptions,
  given: WatchOptions,
  ports: PortsOf
): Stream.Stream<WatchEvent, VeraError> =>
  Stream.unwrapScoped(
    Effect.gen(function* () {
      const events = yield* Mailbox.make<WatchEvent, VeraError>()
      yield* loop(options, given, ports, (event) => events.unsafeOffer(event)).pipe(
        Effect.scoped,
        Mailbox.into(events),
        Effect.interruptible,
        Effect.forkScoped
      )
      return Mailbox.toStream(events)
    })
  )
