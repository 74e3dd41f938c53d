import type { Head } from "@vera/core"
import type { ReleaseFacts, ServerEvidence } from "../api/groups/releases.ts"
import type { ReleaseEvidence } from "./judgeRelease.ts"

/** What a checkout and a server each know of a commit, as one. `server` is null without one, or why it was not read. */
export const joinEvidence = (
  head: Head,
  facts: Omit<ReleaseFacts, "limits">,
  server: ServerEvidence | Error | null,
  nowMs: number
): ReleaseEvidence => {
  const known = server instanceof Error ? null : server
  const quarantined = new Set(known?.quarantined)
  const labels = new Map(known?.savedTests.map(({ id, name }) => [id, `${name} (${id})`]))
  const tests = [
    ...facts.tests.map(({ id, variants, environments, quarantineEnds = "" }) => ({
      id,
      variants,
      // Where the repository chooses none, the server's default is where its step tests run.
      environments:
        id.startsWith("steps:") && environments?.includes("") && known?.defaultEnvironment
          ? [...environments, known.defaultEnvironment]
          : environments,
      isQuarantined: quarantined.has(id) || Date.parse(quarantineEnds) > nowMs
    })),
    ...Array.from(labels, ([id, label]) => ({ id: label, variants: [""], isQuarantined: quarantined.has(id) }))
  ]
  const soleVariants = new Map(tests.map(({ id, variants }) => [id, variants[0]]))
  const outcomes = [...facts.outcomes, ...(known?.outcomes ?? [])]
    .sort((a, b) => a.atMs - b.atMs)
    .map(({ test: key, variant, environment, status }) => {
      const test = labels.get(key) ?? key
      return {
        head: { commit: head.commit },
        test,
        variant: variant ?? soleVariants.get(test) ?? "",
        environment,
        status
      }
    })
  return {
    head,
    environment: facts.environment,
    tests,
    outcomes,
    impact: facts.impact,
    issues: server instanceof Error ? server : (server?.issues ?? null)
  }
}
