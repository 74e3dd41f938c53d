import { secretsOf } from "@vera/catalog"
import type { Job, RunEvent, VeraError } from "@vera/core"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Mailbox from "effect/Mailbox"
import { listen } from "../channel/listen.ts"
import type { Message } from "../channel/Message.ts"
import { killGroup } from "../inside/processGroups.ts"
import { openServerLogs } from "../server/ServerLogs.ts"
import { launchPlaywright } from "./launchPlaywright.ts"
import { Progress } from "./Progress.ts"
import { preloadEnv } from "./preloadEnv.ts"
import { startApp } from "./startApp.ts"

/** Starts the processes of a job in the current scope, short of running it. They suit any job that differs only in its tests. */
export const prepareJob = (job: Job, { isStandby = false } = {}) =>
  Effect.gen(function* () {
    const secrets = secretsOf(job)
    const listener = yield* listen
    const serverLogs = yield* openServerLogs(listener)
    const groups = new Set<number>()
    const track = ({ pid, isAlive }: Extract<Message, { type: "group" }>) =>
      isAlive ? groups.add(pid) : groups.delete(pid)
    yield* Effect.addFinalizer(() =>
      Effect.sync(() => {
        // The messages of a standby that never got its job are still unread.
        listener.subscribe((message) => message.type === "group" && track(message))
        for (const pid of groups) killGroup(pid)
      })
    )
    return { listener, serverLogs, secrets, track, ...(yield* launchPlaywright(job, listener, secrets, isStandby)) }
  })

export type Prepared = Effect.Effect.Success<ReturnType<typeof prepareJob>>

/** Starts a job in the current scope, and gives the mailbox that its events arrive in. */
export const runJob = (job: Job, prepared?: Prepared) =>
  Effect.gen(function* () {
    const events = yield* Mailbox.make<RunEvent, VeraError>()
    if (job.tests?.length === 0) {
      yield* Effect.zipRight(events.offer({ _tag: "Planned", tests: [] }), events.end)
      return events
    }
    const { listener, serverLogs, secrets, track, ending, begin, remember } = prepared ?? (yield* prepareJob(job))
    yield* startApp(job, preloadEnv(job, listener, "server"), secrets)
    begin(job)

    const progress = new Progress(job, secrets, serverLogs, {
      emit: (event) => events.unsafeOffer(event),
      fail: (error) => events.unsafeDone(Exit.fail(error))
    })
    listener.subscribe((message, reply) => {
      if (message.type === "startup") remember(message.startup)
      else if (message.type === "launched") remember({ browser: message.browser })
      else if (message.type === "group") track(message)
      else progress.onMessage(message, reply)
    })
    yield* Effect.promise(() => ending.then((it) => progress.conclude(it))).pipe(
      Mailbox.into(events),
      Effect.forkScoped
    )
    return events
  })
