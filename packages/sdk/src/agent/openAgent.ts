import { resolve } from "node:path"
import type { Config } from "@vera/impact"
import { ensureChromium } from "@vera/runner"
import * as Effect from "effect/Effect"
import { shakeHands } from "../setup/login.ts"
import { toVeraError } from "../team/ask.ts"
import type { Given } from "../team/findConnection.ts"
import type { VeraOptions } from "../Vera.ts"
import type { Ending } from "../worker/executeLease.ts"
import { HttpLeases } from "../worker/HttpLeases.ts"
import { makePerformer } from "../worker/makePerformer.ts"
import { runWorker, type WorkerOptions } from "../worker/runWorker.ts"
import type { AgentEvent, AgentRun } from "./AgentEvent.ts"
import { withApps } from "./withApps.ts"

export interface AgentSetting extends Given {
  /** How many tests run at once. By default, one. */
  readonly workers?: number | undefined
  readonly onEvent?: ((event: AgentEvent) => void) | undefined
}

const troubleEveryMs = 60_000

/** Checks the agent token, then the browser, and gives the loop that executes queued runs. */
export const openAgent = ({ cwd = ".", command, onProgress }: VeraOptions, config: Config, setting: AgentSetting) =>
  Effect.gen(function* () {
    const { workers = 1, onEvent = () => {} } = setting
    const { url, token, client, caller } = yield* shakeHands("agentToken", config, setting, command)
    yield* ensureChromium(onProgress)
    const performer = yield* withApps(resolve(cwd), yield* makePerformer({ workers }))
    onEvent({ _tag: "Ready", url, workspace: caller.workspaceName, name: caller.name })

    const begun = new WeakMap<object, number>()
    const toRun = (ending: Ending): AgentRun => {
      const { runId, name } = ending.lease
      if (ending.outcome === "finished") {
        const { status, durationMs, message } = ending.result
        // A proof begins with a test that fails, which is no failure of the agent's work.
        const repair = ending.result.kind === "repair" ? ending.result.repair : undefined
        if (repair?.outcome === "proven") return { runId, name, status: "passed", durationMs }
        if (repair) return { runId, name, status: "skipped", durationMs, message: repair.message }
        return { runId, name, status, durationMs, message }
      }
      const durationMs = Date.now() - (begun.get(ending.lease) ?? Date.now())
      return { runId, name, status: "cancelled", durationMs, message: ending.reason }
    }
    let troubledAtMs = 0
    const work = (limits: Pick<WorkerOptions, "idleExits" | "pollMs" | "timeoutMs" | "until" | "patienceMs">) =>
      runWorker({
        ...limits,
        concurrency: workers,
        perform: (lease, tools) => {
          begun.set(lease, Date.now())
          return performer(lease, tools)
        },
        onEnding: (ending) => onEvent({ _tag: "Ran", run: toRun(ending) }),
        onTrouble: (error) => {
          if (error.status < 429 || Date.now() - troubledAtMs < troubleEveryMs) return
          troubledAtMs = Date.now()
          onEvent({ _tag: "Troubled", error: toVeraError(error) })
        }
      }).pipe(Effect.provide(HttpLeases({ url, token })), Effect.mapError(toVeraError))
    return { client, work }
  })
