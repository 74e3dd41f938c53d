import { openCheckout, tryGit, type WorkspaceOptions } from "@vera/impact"
import * as Effect from "effect/Effect"
import { takeTurn } from "../run/takeTurn.ts"
import { currentProposals, decide } from "./decide.ts"
import { FileRepairStore } from "./FileRepairStore.ts"
import { toReport } from "./FixReport.ts"

export const listProposals = (options: WorkspaceOptions) =>
  Effect.gen(function* () {
    const { root } = yield* openCheckout(options)
    return (yield* Effect.provide(currentProposals(root), FileRepairStore(root))).map(toReport)
  })

/** A person's decision. The audit names them as git does. */
export const decideProposal = (options: WorkspaceOptions, id: string, action: "apply" | "reject" | "undo") =>
  Effect.gen(function* () {
    const { root } = yield* openCheckout(options)
    yield* takeTurn(root, (text) => options.onProgress?.(text.trim()))
    const by = `${(yield* tryGit(root, ["config", "user.name"])).stdout}`.trim() || "a person"
    return toReport(yield* Effect.provide(decide(root, id, action, { by, isByPerson: true }), FileRepairStore(root)))
  }).pipe(Effect.scoped)
