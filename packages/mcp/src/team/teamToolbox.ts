import type { Secrets } from "@vera/catalog/inside"
import { valueAt } from "@vera/core/steps"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import { type Caller, decodeArguments, orInternal, perform, toAnswer } from "../call/perform.ts"
import type { Toolbox } from "../call/Toolbox.ts"
import type { Failure } from "../call/ToolError.ts"
import { maskReply } from "../reply/maskReply.ts"
import { allTools } from "../tools/allTools.ts"
import { Team, type UseCases } from "./Team.ts"

export interface TeamSetting extends UseCases, Caller {
  /** Hears of each call, once. */
  readonly count: (tool: string) => Effect.Effect<void>
  /** The secrets, passwords and sessions of a project's environments. */
  readonly secretsOf: (projectId: string) => Effect.Effect<Secrets, Failure>
}

/** The fields of a reply that quote what people wrote. Only these are worth opening the vault for. */
const quoting = ["untrusted", "preview", "test"]

/** Notes the projects that use cases are asked about, or answer about. */
const noting = ({ call, denial }: UseCases, projectIds: Set<string>): UseCases => ({
  denial,
  call: (route, input) =>
    Effect.tap(call(route, input), (output) => {
      for (const id of [input, output].map((it) => valueAt(it, ["projectId"])))
        if (Predicate.isString(id)) projectIds.add(id)
    })
})

/** The tools that a server offers one caller. */
export const teamToolbox = (setting: TeamSetting): Toolbox => ({
  tools: allTools.filter((tool) => tool.onServer),
  call: (tool, args, isByPerson = false) => {
    const work = Effect.gen(function* () {
      const { onServer } = tool
      if (!onServer) return yield* Effect.dieMessage(`${tool.name} works only in a checkout.`)
      yield* setting.count(tool.name)
      const input = yield* decodeArguments(tool, args)
      const projectIds = new Set<string>()
      const team = new Team(noting(setting, projectIds))
      const reply = yield* perform(tool, input, setting, (key) =>
        Effect.gen(() => onServer(input, team, { key, isByPerson }))
      )
      if (!quoting.some((field) => reply[field] !== undefined)) return reply
      return (yield* Effect.forEach(projectIds, setting.secretsOf)).reduce(maskReply, reply)
    })
    return orInternal(tool, toAnswer(work))
  }
})
