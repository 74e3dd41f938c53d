import { append, uniqueBy } from "@vera/core/plain"

export interface StyleOutline {
  /** Specifiers of @import, @use, @forward and `composes`, as written. */
  imports: string[]
  /** Local files named by url(), each with the alternatives of the rule that uses it. */
  assets: Array<{ url: string; hooks: string[][] }>
  /** Hooks whose rules this sheet reuses through @extend, @apply or a Less mixin. A final `*` is a wildcard. */
  borrows: string[]
  /** In cascade order. */
  rules: Array<{ hash: string; label: string; hooks: string[][] }>
}

type Rules = StyleOutline["rules"]

interface Match {
  readonly before: number
  readonly after: number
  readonly previous: Match | undefined
}

/** The rules outside a longest sequence that both sheets have in the same order. */
const unmatched = (before: Rules, after: Rules): Rules => {
  const places = new Map<string, number[]>()
  for (const [index, { hash }] of [...before.entries()].reverse()) append(places, hash, index)
  const tails: Match[] = []
  for (const [index, { hash }] of after.entries()) {
    const place = places.get(hash)?.pop()
    if (place === undefined) continue
    let low = 0
    for (let high = tails.length; low < high; ) {
      const middle = (low + high) >> 1
      if ((tails[middle]?.before ?? 0) < place) low = middle + 1
      else high = middle
    }
    tails[low] = { before: place, after: index, previous: tails[low - 1] }
  }
  const kept = { before: new Set<number>(), after: new Set<number>() }
  for (let match = tails.at(-1); match; match = match.previous) {
    kept.before.add(match.before)
    kept.after.add(match.after)
  }
  return [...before.filter((_, i) => !kept.before.has(i)), ...after.filter((_, i) => !kept.after.has(i))]
}

/**
 * Each entry can only affect a test whose pages had all of its hooks.
 * `borrowedElsewhere` is the `borrows` of the project's other sheets, which reuse rules under other selectors.
 */
export const changedStyles = (
  before: StyleOutline | undefined,
  after: StyleOutline | undefined,
  borrowedElsewhere: Iterable<string> = []
): Array<{ label: string; hooks: string[] }> => {
  const borrowed = new Set([...(before?.borrows ?? []), ...(after?.borrows ?? []), ...borrowedElsewhere])
  const prefixes = [...borrowed].filter((hook) => hook.endsWith("*")).map((hook) => hook.slice(0, -1))
  const isRequired = (hook: string) => !borrowed.has(hook) && !prefixes.some((prefix) => hook.startsWith(prefix))
  const changes = unmatched(before?.rules ?? [], after?.rules ?? []).flatMap(({ label, hooks }) =>
    hooks.map((all) => ({ label, hooks: all.filter(isRequired) }))
  )
  return uniqueBy(changes)
}
