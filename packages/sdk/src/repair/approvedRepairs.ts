import { folderOfSuite } from "@vera/catalog"
import { StepLibrary } from "@vera/catalog/steps"
import { applyChanges, canonical, reverseChanges } from "@vera/core/repair"
import type { Workspace } from "@vera/impact"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { allPages } from "../api/client.ts"
import type { SavedRepair } from "../api/groups/repairs.ts"
import { ask } from "../team/ask.ts"
import type { Link, Team } from "../team/Team.ts"
import type { Approved } from "./Repairer.ts"

const limitMs = 30_000

const reconcile = ({ root, suites }: Workspace, { client }: Link, repair: SavedRepair) =>
  Effect.gen(function* () {
    const { id: repairId, testKey, changes, proofRunId } = repair
    const suite = suites.find(({ tests }) => tests.some(({ id }) => id === testKey))
    const test = suite?.tests.find(({ id }) => id === testKey)
    // A test that is not here may be another branch's.
    if (!test || !suite) return []
    const loaded = Either.getOrUndefined(
      new StepLibrary(root, folderOfSuite(suite)).load({ file: test.file }, () => [])
    )
    if (!loaded) return []
    const close = (status: "applied" | "void") => Effect.as(ask(client.repairs.close({ repairId, status })), [])
    if (applyChanges(loaded.test, reverseChanges(changes))) return yield* close("applied")
    const proof = proofRunId ? yield* ask(client.runs.get({ runId: proofRunId })) : undefined
    const proved = proof?.work?.kind === "repair" ? proof.work.job.test : undefined
    if (!proved || canonical(proved) !== canonical(loaded.test)) return yield* close("void")
    return [{ test, changes }]
  })

/**
 * The repairs of this repository's tests that were approved on the server and are yet to be applied. The server is told
 * of those that are in the files already, and of those whose tests differ from what it proved.
 */
export const approvedRepairs = (team: Team, workspace: Workspace): Effect.Effect<ReadonlyArray<Approved>> =>
  team
    .attempt("the repairs that were approved on the server were not read", limitMs, (link) =>
      Effect.gen(function* () {
        const { client, projectId } = link
        const all = yield* ask(
          allPages((paging) => client.repairs.list({ projectId, status: ["approved"], ...paging }))
        )
        return (yield* Effect.forEach(all, (it) => reconcile(workspace, link, it))).flat()
      })
    )
    .pipe(Effect.map((approved) => approved ?? []))
