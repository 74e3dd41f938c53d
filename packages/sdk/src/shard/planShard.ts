import { hash } from "node:crypto"
import { cacheFile, trimCache } from "@vera/catalog"
import type { Report } from "@vera/core"
import { addNeeded, headOf, listTests, projectFilter, type Workspace } from "@vera/impact"
import * as Schema from "effect/Schema"
import { splitTests } from "./splitTests.ts"

export interface ShardOptions {
  /** Runs one part of the tests. `index` counts from 1. */
  readonly shard?: { readonly index: number; readonly total: number } | undefined
}

export const emptyShard = "No test was run: the other shards have them all."

const Frozen = Schema.Struct({ parts: Schema.Array(Schema.Array(Schema.String)), taken: Schema.Array(Schema.Number) })

/**
 * The tests of one shard, with those that they need. Each shard's run changes the footprints, so shards that follow one
 * another in a checkout keep to the split that the first made; a shard that runs a second time starts a new one.
 */
export const planShard = (
  workspace: Workspace,
  { shard }: ShardOptions,
  /** What was asked for, such as the base. Shards of different questions share nothing. */
  question: unknown,
  ids: ReadonlyArray<string>,
  durations: ReadonlyMap<string, number>
): { readonly tests: ReadonlyArray<string>; readonly shard?: Report["shard"] } => {
  if (!shard) return { tests: ids }
  const { index, total } = shard
  const all = listTests(workspace.suites)
  const { root, snapshot, playwrightArgs, environment } = workspace
  const key = JSON.stringify([headOf(snapshot), total, question, playwrightArgs, environment, [...all.keys()]])
  const file = cacheFile(root, `shards/${hash("sha1", key)}.json`)
  const split = () => {
    const asked = ids.flatMap((id) => all.get(id) ?? [])
    const around = new Set(asked.flatMap(({ variants }) => variants.flatMap((it) => [...it.setup, ...it.teardown])))
    const own = asked.flatMap(({ test }) => (around.has(test) ? [] : test))
    return { parts: splitTests(own.length > 0 ? own : asked.map((it) => it.test), durations, total), taken: [] }
  }
  const earlier = file.read(Frozen)
  const withNeeded = (part: ReadonlyArray<string>) => [...addNeeded(all, new Map(part.map((id) => [id, []]))).keys()]
  const { parts: given, taken } = earlier && !earlier.taken.includes(index) ? earlier : split()
  // The map may have changed since the split, and now ask for tests that it lacks.
  const known = new Set(withNeeded(given.flat()))
  const parts = given.map((part, at) => (at === index - 1 ? [...part, ...ids.filter((id) => !known.has(id))] : part))
  file.write({ parts, taken: [...taken, index] })
  trimCache(root, "shards", { files: 20, bytes: 20 * 2 ** 20 })
  const names = workspace.suites.flatMap((suite) => suite.projects.map((it) => it.name))
  const chosen = names.filter(projectFilter(playwrightArgs))
  return {
    tests: withNeeded(parts[index - 1] ?? []),
    shard: {
      index,
      total,
      ...(chosen.length < names.length && { projects: chosen }),
      planned: withNeeded(parts.flat())
    }
  }
}
