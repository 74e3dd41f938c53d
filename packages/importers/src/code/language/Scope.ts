import { Cell } from "../value/Journal.ts"
import type { Value } from "../value/Value.ts"
import type { SourceFile } from "./SourceFiles.ts"

export class Scope {
  readonly cells = new Map<string, Cell>()

  /** @param isFunction Whether `var` declares here. */
  constructor(
    readonly file: SourceFile,
    readonly parent: Scope | undefined,
    readonly isFunction = false
  ) {}

  child(isFunction = false): Scope {
    return new Scope(this.file, this, isFunction)
  }

  find(name: string): Cell | undefined {
    return this.cells.get(name) ?? this.parent?.find(name)
  }

  declare(name: string, value: Value): this {
    const cell = this.cells.get(name)
    if (cell) cell.value = value
    else this.cells.set(name, new Cell(value))
    return this
  }

  get nearestFunction(): Scope {
    return this.isFunction || !this.parent ? this : this.parent.nearestFunction
  }
}
