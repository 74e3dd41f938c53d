import type { TestCase } from "@vera/core"

/**
 * Splits tests into shards of about equal recorded duration, the longest first. Tests that run in series stay together,
 * and each shard keeps the given order. The split depends on nothing but its arguments.
 */
export const splitTests = (
  tests: ReadonlyArray<Pick<TestCase, "id" | "file" | "serialGroup">>,
  durations: ReadonlyMap<string, number>,
  total: number
): Array<Array<string>> => {
  const known = tests.flatMap(({ id }) => durations.get(id) ?? []).sort((a, b) => a - b)
  const usualMs = known[known.length >> 1] ?? 1
  const keyOf = ({ id, file, serialGroup }: (typeof tests)[number]) => (serialGroup ? `${file}\n${serialGroup}` : id)
  const costs = new Map<string, number>()
  for (const test of tests)
    costs.set(keyOf(test), (costs.get(keyOf(test)) ?? 0) + Math.max(1, durations.get(test.id) ?? usualMs))
  const shards = Array.from({ length: total }, () => ({ loadMs: 0, ids: [] as Array<string> }))
  const placed = new Map<string, (typeof shards)[number]>()
  for (const [key, cost] of [...costs].sort(([a, first], [b, second]) => second - first || (a < b ? -1 : 1))) {
    const lightest = shards.reduce((least, shard) => (shard.loadMs < least.loadMs ? shard : least))
    lightest.loadMs += cost
    placed.set(key, lightest)
  }
  for (const test of tests) placed.get(keyOf(test))?.ids.push(test.id)
  return shards.map((shard) => shard.ids)
}
