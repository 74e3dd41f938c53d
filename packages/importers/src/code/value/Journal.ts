import type { Primitive, Value } from "./Value.ts"

let clock = 0
/** Orders the making of things, so that undoing a branch leaves alone what the branch itself made. */
export const now = (): number => ++clock

/** Something that an assignment can change. */
export interface Slot {
  readonly born: number
  value: Value
}

export class Cell implements Slot {
  constructor(
    public value: Value,
    readonly born = now()
  ) {}
}

/** The items of a list, or the value that has replaced it since they stopped being known. */
class ListSlot implements Slot {
  readonly born = now()
  replacement: Value
  constructor(private readonly list: Value) {}

  get value(): Value {
    return this.replacement ?? (Array.isArray(this.list) ? [...this.list] : this.list)
  }
  set value(value: Value) {
    const { list } = this
    const isKnown = Array.isArray(value) && Array.isArray(list)
    this.replacement = isKnown || value === list ? undefined : value
    if (isKnown) Object.assign(list, value).length = value.length
  }
}

export type Changes = Map<Slot, { readonly value: Value; readonly tick: number }>

/** Makes assignments undoable, so that both sides of a branch, and every test of a file, start from the same state. */
export class Journal {
  private readonly levels: Array<{ start: number; before: Map<Slot, { value: Value; tick: number }> }> = []
  private readonly lists = new WeakMap<object, ListSlot>()

  /** @param tick Counts the steps so far. */
  constructor(private readonly tick: () => number) {}

  slotOf(list: Exclude<Value, Primitive>): Slot {
    const slot = this.lists.get(list) ?? new ListSlot(list)
    this.lists.set(list, slot)
    return slot
  }

  replacementOf(list: object): Value {
    return this.lists.get(list)?.replacement
  }

  /** Call it before changing a slot. */
  touch(slot: Slot): void {
    const level = this.levels.at(-1)
    if (!level || slot.born > level.start) return
    const known = level.before.get(slot)
    if (known) known.tick = this.tick()
    else level.before.set(slot, { value: slot.value, tick: this.tick() })
  }

  write(slot: Slot, value: Value): void {
    this.touch(slot)
    slot.value = value
  }

  /** Runs something and undoes its assignments. Gives what they left in each slot. */
  undoing(work: () => void): Changes {
    const level = { start: now(), before: new Map<Slot, { value: Value; tick: number }>() }
    const changes: Changes = new Map()
    this.levels.push(level)
    try {
      work()
    } finally {
      this.levels.pop()
      for (const [slot, { value, tick }] of level.before) {
        if (slot.value !== value) changes.set(slot, { value: slot.value, tick })
        slot.value = value
      }
    }
    return changes
  }
}
