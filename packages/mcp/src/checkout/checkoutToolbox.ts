import type { Config } from "@vera/impact"
import { findConnection, hasServer, PageKeeper, settingsOf } from "@vera/sdk"
import { makeApiClient } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Predicate from "effect/Predicate"
import * as Scope from "effect/Scope"
import { decodeArguments, orInternal, perform, toAnswer } from "../call/perform.ts"
import type { Answer, Toolbox } from "../call/Toolbox.ts"
import { type Failure, invalid } from "../call/ToolError.ts"
import { memoryUnanswered } from "../call/Unanswered.ts"
import { maskReply } from "../reply/maskReply.ts"
import type { Tool } from "../Tool.ts"
import { allTools } from "../tools/allTools.ts"
import { inspectPage } from "../tools/inspectPage.ts"
import { askServer } from "./askServer.ts"
import { Checkout, checkoutSecrets } from "./Checkout.ts"
import { unpassedHere } from "./followLocalRun.ts"
import { isLocalId, LocalRuns } from "./LocalRuns.ts"

type Arguments = Readonly<Record<string, unknown>>

const settled = (work: Effect.Effect<Answer, Failure>) => Effect.catchAll(work, (error) => toAnswer(Effect.fail(error)))

/**
 * The tools of a checkout, with those of its server if it has one. Until the scope closes, runs go on between calls
 * and a browser stays open.
 */
export const checkoutToolbox = (folder?: string) =>
  Effect.gen(function* () {
    const { root, cwd, config: first } = yield* settingsOf(folder)
    const scope = yield* Effect.scope
    const { KeptBrowser } = yield* Effect.promise(() => import("@vera/runner"))
    const browser = yield* Layer.build(KeptBrowser)
    // Made last, so that its runs end before the browser does.
    const working = yield* Effect.acquireRelease(Scope.make(), Scope.close)
    const [runs, pages] = [new LocalRuns(root, working), new PageKeeper(working)]
    const caller = { id: cwd, unanswered: memoryUnanswered() }

    /** A run of this checkout has another id in the server's history. */
    const uploadedId = (runId: string) =>
      Effect.flatMap(runs.get(runId), (run) => {
        const { url } = unpassedHere(run?.results ?? [])[0] ?? run?.results[0] ?? {}
        const id = url?.split("/").at(-1)
        return id ? Effect.succeed(id) : invalid(`The server does not have the run ${runId}. Leave runId out.`)
      })

    const forward = (tool: Tool, { runId, ...args }: Arguments, config: Config, isByPerson: boolean) =>
      Effect.gen(function* () {
        const projectId = args.projectId ?? (process.env.VERA_PROJECT_ID?.trim() || config.projectId)
        return yield* askServer(yield* findConnection("token", config), tool.name, isByPerson, {
          ...args,
          ...("projectId" in tool.fields && { projectId }),
          runId: Predicate.isString(runId) && isLocalId(runId) ? yield* uploadedId(runId) : runId
        })
      })

    const count = (tool: Tool, config: Config) =>
      findConnection("token", config).pipe(
        Effect.flatMap((connection) => makeApiClient(connection).usage.record({ command: tool.name, surface: "mcp" })),
        Effect.timeout("5 seconds"),
        Effect.ignore,
        Effect.forkIn(scope)
      )

    const answer = (checkout: Checkout, tool: Tool, args: Arguments, isByPerson: boolean) =>
      Effect.gen(function* () {
        const [input, { config }] = [yield* decodeArguments(tool, args), yield* checkout.settings]
        const { inCheckout } = tool
        // Other runs need the browser, and change what the page would show.
        if ((tool.kind === "run" || tool.alsoRuns) && tool !== inspectPage) yield* pages.release
        if (!inCheckout || (tool.isForServer?.(input) && hasServer(config)))
          return yield* forward(tool, args, config, isByPerson)
        const here = toAnswer(
          perform(tool, input, caller, (key) => Effect.gen(() => inCheckout(input, checkout, { key, isByPerson })))
        )
        if (!hasServer(config)) return yield* here
        if (!tool.addsServer) return yield* Effect.zipRight(count(tool, config), here)
        const [own, server] = yield* Effect.all([here, settled(forward(tool, args, config, isByPerson))], {
          concurrency: 2
        })
        return { reply: { ...own.reply, server: server.reply }, isError: own.isError && server.isError }
      })

    const call = (tool: Tool, args: Arguments, isByPerson: boolean) =>
      Effect.gen(function* () {
        // Read once for the call and its run, which may outlive it.
        const secrets = Fiber.join(yield* Effect.forkIn(checkoutSecrets(cwd), scope))
        const { reply, isError } = yield* settled(
          answer(new Checkout(cwd, runs, pages, secrets), tool, args, isByPerson)
        )
        return { reply: maskReply(reply, yield* secrets), isError }
      })

    return {
      tools: allTools.filter((tool) => tool.inCheckout || hasServer(first)),
      call: (tool, args, isByPerson = false) =>
        Effect.provide(orInternal(tool, settled(call(tool, args, isByPerson))), browser)
    } satisfies Toolbox
  })
