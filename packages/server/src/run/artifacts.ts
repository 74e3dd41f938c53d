import { createHash } from "node:crypto"
import { type Content, RunDetail, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { ArtifactStore } from "../artifacts/ArtifactStore.ts"
import { type InWorkspace, table } from "../database/table.ts"

interface Named {
  readonly runId: string
  readonly attempt: number
  readonly name: string
}

interface Owner extends InWorkspace {
  readonly projectId: string
  readonly leaseToken: string | null
}

/** Each lease writes under keys of its own, so a lost one cannot replace the files of the result that counts. */
export const artifactKey = ({ workspaceId, projectId, leaseToken }: Owner, { runId, attempt, name }: Named) =>
  `${workspaceId}/${projectId}/runs/${runId}/${createHash("sha256").update(`${leaseToken}/${attempt}/${name}`).digest("hex")}`

const owners = table(
  "runs",
  Schema.Struct({
    ...RunDetail.pick("projectId", "source", "result").fields,
    workspaceId: Schema.String,
    leaseToken: Schema.NullOr(Schema.String)
  }),
  { noun: "run" }
)

const lookUp = Effect.fnUntraced(function* (scope: InWorkspace, named: Named) {
  const run = yield* owners(scope).get(named.runId)
  const listed = run.result?.attempts[named.attempt]?.artifacts.find(({ name }) => name === named.name)
  if (!listed) return yield* refuse("not_found", "The run's result lists no such artifact.")
  const key = artifactKey(run, named)
  return { run, key, stored: yield* (yield* ArtifactStore).get(key, listed.contentType) }
})

export const readArtifact = Effect.fnUntraced(function* (scope: InWorkspace, named: Named) {
  const { stored } = yield* lookUp(scope, named)
  if (!stored) return yield* refuse("not_found", "The artifact has expired, or was never sent.")
  const content: Content = {
    name: named.name,
    size: stored.size,
    type: stored.type,
    stream: () => stored.stream(),
    slice: stored.slice?.bind(stored)
  }
  return content
})

/** History is not rewritten: a file that is there stays. */
export const attachArtifact = Effect.fnUntraced(function* (scope: InWorkspace, named: Named, content: Content) {
  const { run, key, stored } = yield* lookUp(scope, named)
  if (run.source !== "upload") return yield* refuse("conflict", "Only a run's executor sends its files.")
  if (!stored) yield* (yield* ArtifactStore).put(key, content)
})
