import * as Effect from "effect/Effect"
import { type Caller, decodeArguments, orInternal, perform, toAnswer } from "../call/perform.ts"
import type { Toolbox } from "../call/Toolbox.ts"
import { allTools } from "../tools/allTools.ts"
import { Team, type UseCases } from "./Team.ts"

export interface TeamSetting extends UseCases, Caller {
  /** Hears of each call, once. */
  readonly count: (tool: string) => Effect.Effect<void>
}

/** The tools that a server offers one caller. */
export const teamToolbox = (setting: TeamSetting): Toolbox => {
  const team = new Team(setting)
  return {
    tools: allTools.filter((tool) => tool.onServer),
    call: (tool, args, isByPerson = false) => {
      const work = Effect.gen(function* () {
        const { onServer } = tool
        if (!onServer) return yield* Effect.dieMessage(`${tool.name} works only in a checkout.`)
        yield* setting.count(tool.name)
        const input = yield* decodeArguments(tool, args)
        return yield* perform(tool, input, setting, (key) =>
          Effect.gen(() => onServer(input, team, { key, isByPerson }))
        )
      })
      return orInternal(tool, toAnswer(work))
    }
  }
}
