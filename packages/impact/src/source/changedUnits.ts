import { type Import, isType, type ModuleOutline, type StatementUnit, type Unit } from "./ModuleOutline.ts"

export interface UnitChange {
  readonly before: Unit | undefined
  readonly after: Unit | undefined
}

export interface ModuleDiff {
  readonly units: ReadonlyArray<UnitChange>
  /** Imports whose local name is new, or now stands for something else. */
  readonly rebound: ReadonlyArray<Import>
  /** Imports whose local name is gone. */
  readonly unbound: ReadonlyArray<Import>
  /** Exported names that were added, removed or pointed at another local. */
  readonly exports: ReadonlyArray<string>
  /** Specifiers that load with the module on one side only. */
  readonly loads: ReadonlyArray<string>
  /** Specifiers that load with the module on both sides, and not in the same place among the others. */
  readonly reordered: ReadonlyArray<string>
  readonly hasReorderedEffects: boolean
}

const empty: ModuleOutline = { units: [], imports: [], exports: {}, format: "module", free: [] }

const key = (unit: Unit) => unit.kind + unit.name
const hasEffect = (unit: Unit): unit is StatementUnit => unit.kind === "statement" && unit.hasEffect
const importKey = ({ local, imported, specifier, kind }: Import) =>
  `${local}\0${imported}\0${specifier}\0${kind === "type"}`
const loadOrder = ({ imports }: ModuleOutline) =>
  new Set(imports.flatMap((it) => (it.kind === "static" ? it.specifier : [])))

const onlyIn = <A>(items: Iterable<A>, others: Iterable<A>, keyOf: (item: A) => string) => {
  const keys = new Set(Array.from(others, keyOf))
  return [...items].filter((item) => !keys.has(keyOf(item)))
}

/** Those items of both lists that stand in a different place among the shared ones. */
const displaced = (before: ReadonlyArray<string>, after: ReadonlyArray<string>) => {
  const [inBefore, inAfter] = [new Set(before), new Set(after)]
  const kept = after.filter((it) => inBefore.has(it))
  return before.filter((it) => inAfter.has(it)).filter((it, index) => it !== kept[index])
}

export const changedUnits = (before: ModuleOutline = empty, after: ModuleOutline = empty): ModuleDiff => {
  const earlier = new Map(before.units.map((unit) => [key(unit), unit]))
  const edited = after.units.flatMap((unit) => {
    const old = earlier.get(key(unit))
    return old?.hash === unit.hash && hasEffect(old) === hasEffect(unit) ? [] : { before: old, after: unit }
  })
  const removed = onlyIn(before.units, after.units, key).map((unit) => ({ before: unit, after: undefined }))
  const [loadsBefore, loadsAfter] = [[...loadOrder(before)], [...loadOrder(after)]]
  // A value can depend on an effect before it, as `process.env.PORT` does on loading an env file.
  const evaluated = ({ units }: ModuleOutline) =>
    units
      .filter((it) => it.kind === "statement" && (it.hasEffect || (it.binds !== "function" && it.binds !== "type")))
      .map(key)
  const effects = new Set(after.units.filter(hasEffect).map(key))
  return {
    units: [...edited, ...removed],
    rebound: onlyIn(after.imports, before.imports, importKey),
    unbound: onlyIn(before.imports, after.imports, importKey),
    exports: Object.keys({ ...before.exports, ...after.exports }).filter(
      (it) => before.exports[it] !== after.exports[it]
    ),
    loads: [...onlyIn(loadsAfter, loadsBefore, String), ...onlyIn(loadsBefore, loadsAfter, String)],
    reordered: displaced(loadsBefore, loadsAfter),
    hasReorderedEffects: displaced(evaluated(before), evaluated(after)).some((it) => effects.has(it))
  }
}

/** Whether the two sides differ in anything but comments, formatting, types and the order of imports. */
export const changesBehaviour = (diff: ModuleDiff, before?: ModuleOutline, after?: ModuleOutline): boolean => {
  const exportsValue = (outline: ModuleOutline | undefined, name: string) => {
    const local = outline?.exports[name]
    return (
      local !== undefined &&
      (outline?.imports.some((it) => it.local === local && it.kind !== "type") ||
        outline?.units.some((it) => it.kind === "statement" && !isType(it) && it.declares.includes(local)))
    )
  }
  return (
    diff.units.some((it) => [it.before, it.after].some((unit) => unit && !isType(unit))) ||
    [...diff.rebound, ...diff.unbound].some((it) => it.kind !== "type") ||
    diff.exports.some((name) => exportsValue(before, name) || exportsValue(after, name)) ||
    diff.hasReorderedEffects
  )
}
