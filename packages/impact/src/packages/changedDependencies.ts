import { closure } from "@vera/core/plain"
import { type Declared, directDependencies } from "./directDependencies.ts"
import type { LockEdge, LockedPackage, LockOutline } from "./LockOutline.ts"
import { isTypeOnly } from "./packageRole.ts"

export type { LockOutline }

export interface ChangedDependency {
  importer: string
  name: string
  /** The packages that differ among those that it brings in, itself included. */
  changed: string[]
  isAdded: boolean
}

/** What one import resolved to, before and after. */
interface Pair {
  readonly before: LockedPackage | undefined
  readonly after: LockedPackage | undefined
  readonly children: Pair[]
  readonly parents: Pair[]
}

const isSame = (before: LockedPackage | undefined, after: LockedPackage | undefined): boolean =>
  !!before &&
  before.hash === after?.hash &&
  Object.entries(before.integrity).every(([algorithm, sum]) => (after.integrity[algorithm] ?? sum) === sum)

const byName = (before: readonly LockEdge[], after: readonly LockEdge[]) => {
  const targets = new Map<string, [number[], number[]]>()
  for (const [side, edges] of [before, after].entries()) {
    for (const { name, to } of edges) {
      const found = targets.get(name) ?? [[], []]
      found[side]?.push(to)
      targets.set(name, found)
    }
  }
  return targets
}

/** Whether a package that no direct dependency leads to has no equal in the other lockfile. */
const hasStray = (lock: LockOutline, roots: LockEdge[], other: LockOutline, follows: (edge: LockEdge) => boolean) => {
  const targets = (edges: LockEdge[]) => edges.map(({ to }) => to)
  const reached = closure(targets(roots), (index) => targets(lock.packages[index]?.edges.filter(follows) ?? []))
  const equals = new Map(other.packages.map((locked) => [locked.hash, locked]))
  return lock.packages.some(
    (locked, index) =>
      !reached.has(index) && !locked.isImplied && !isTypeOnly(locked.name) && !isSame(locked, equals.get(locked.hash))
  )
}

/** "all" when a lockfile appears or goes, or when a change belongs to no direct dependency. */
export const changedDependencies = (
  before: LockOutline | undefined,
  after: LockOutline | undefined,
  declared: Declared
): ChangedDependency[] | "all" => {
  if (!before || !after) return before === after ? [] : "all"
  const rootsBefore = directDependencies(before, declared, after)
  const rootsAfter = directDependencies(after, declared)
  const isComparable = (edge: LockEdge) => !edge.peer || (before.hasPeers && after.hasPeers)
  const isRuntime = (edge: LockEdge) =>
    isComparable(edge) && !isTypeOnly(edge.name) && !(edge.name === "typescript" && edge.peer === "optional")
  if (
    before.setup !== after.setup ||
    (!before.skipsStrays && hasStray(before, [...rootsBefore.values()].flat(), after, isComparable)) ||
    hasStray(after, [...rootsAfter.values()].flat(), before, isComparable)
  ) {
    return "all"
  }

  const pairs = new Map<string, Pair>()
  const pairOf = (old = -1, now = -1): Pair => {
    const key = `${old} ${now}`
    const pair = pairs.get(key) ?? {
      before: before.packages[old],
      after: after.packages[now],
      children: [],
      parents: []
    }
    pairs.set(key, pair)
    return pair
  }
  // A name has several candidates only where the lockfile leaves open which one is meant.
  const pairUp = ([old, now]: [number[], number[]]): Pair[] =>
    Array.from({ length: Math.max(old.length, now.length) }, (_, i) => pairOf(old[i] ?? old[0], now[i] ?? now[0]))

  const roots = [...new Set([...rootsBefore.keys(), ...rootsAfter.keys()])].flatMap((importer) =>
    [...byName(rootsBefore.get(importer) ?? [], rootsAfter.get(importer) ?? [])].map(([name, targets]) => ({
      importer,
      name,
      isAdded: targets[0].length === 0,
      start: pairUp(targets)
    }))
  )
  for (const pair of pairs.values()) {
    const imports = byName(pair.before?.edges.filter(isRuntime) ?? [], pair.after?.edges.filter(isRuntime) ?? [])
    for (const child of [...imports.values()].flatMap(pairUp)) {
      pair.children.push(child)
      child.parents.push(pair)
    }
  }
  const differing = new Set([...pairs.values()].filter((pair) => !isSame(pair.before, pair.after)))
  const affected = closure(differing, (pair) => pair.parents)

  return roots.flatMap(({ start, ...root }) => {
    const broughtIn = closure(start, (pair) => pair.children.filter((child) => affected.has(child)))
    const names = [...broughtIn]
      .filter((pair) => differing.has(pair))
      .flatMap((pair) => [pair.before?.name ?? [], pair.after?.name ?? []].flat())
    return names.length > 0 ? { ...root, changed: [...new Set(names)].sort() } : []
  })
}
