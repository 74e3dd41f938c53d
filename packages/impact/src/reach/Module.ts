import { append } from "@vera/core/plain"
import { type FunctionUnit, type ModuleOutline, rootOf, type Unit } from "../source/ModuleOutline.ts"

/** Whether one dotted path is the other, or leads to it. */
const overlaps = (a: string, b: string) => a === b || a.startsWith(`${b}.`) || b.startsWith(`${a}.`)

const group = <K>(pairs: Iterable<readonly [K, Unit]>) => {
  const groups = new Map<K, Array<Unit>>()
  for (const [key, unit] of pairs) if (groups.get(key)?.at(-1) !== unit) append(groups, key, unit)
  return groups
}

/** An outline with the look-ups that following a change needs. */
export class Module {
  private readonly readers: Map<string, Array<Unit>>
  private readonly children: Map<Unit | undefined, Array<Unit>>

  constructor(
    readonly path: string,
    readonly outline: ModuleOutline
  ) {
    this.readers = group(outline.units.flatMap((unit) => unit.reads.map((read) => [rootOf(read), unit] as const)))
    this.children = group(
      outline.units.map((unit) => [unit.kind === "function" ? this.parentOf(unit) : undefined, unit] as const)
    )
  }

  parentOf(unit: FunctionUnit): Unit | undefined {
    return this.outline.units[unit.parent]
  }

  childrenOf(unit: Unit): ReadonlyArray<Unit> {
    return this.children.get(unit) ?? []
  }

  /** The units that read a name, or the member of it that a dotted path leads to. */
  readersOf(path: string): Array<Unit> {
    return (this.readers.get(rootOf(path)) ?? []).filter((unit) => unit.reads.some((read) => overlaps(read, path)))
  }

  /** Whether the module itself gives the name a value that has members. */
  isDefined(name: string): boolean {
    const isSolid = (unit: Unit) => unit.kind === "statement" && (unit.binds === "literal" || unit.binds === "function")
    return (
      this.functionsOf(name).some(isSolid) ||
      this.outline.imports.some((it) => it.local === name && it.imported === "*")
    )
  }

  /** The functions in the statement that declares a name. */
  functionsOf(name: string): Array<Unit> {
    const found = this.outline.units.filter((unit) => unit.kind === "statement" && unit.declares.includes(name))
    for (const unit of found) found.push(...this.childrenOf(unit))
    return found
  }
}
