import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { renderAgentEvent } from "../render/renderAgent.ts"
import { print } from "../render/terminal.ts"
import { watchRenderer } from "../render/watchRenderer.ts"
import { type Flags, runCommand } from "./runCommand.ts"

interface WatchFlags extends Flags {
  readonly base?: string
  readonly tag?: ReadonlyArray<string>
  readonly max: number
  readonly workers?: number
  readonly retries?: number
  readonly debounce: number
  readonly verbose?: boolean
}

export const watch = (dir: string, flags: WatchFlags) => {
  const { base, tag: tags, max, workers, retries, debounce: debounceMs } = flags
  const { render, stop } = watchRenderer(flags)
  return runCommand(
    flags,
    (vera) =>
      Stream.runForEach(vera.watch({ dir, base, tags, max, workers, retries, debounceMs }), (it) =>
        Effect.sync(() => render(it))
      ),
    stop,
    stop
  )
}

export const watchTags = (dir: string, flags: WatchFlags) => {
  const { tag: tags, max, workers, retries, debounce: debounceMs } = flags
  const stop = () => void print(["", "Stopped watching."])
  return runCommand(
    flags,
    (vera) => vera.agent.watch({ dir, tags, max, workers, retries, debounceMs, onEvent: renderAgentEvent }),
    stop,
    stop
  )
}
