import { formsOf } from "./formsOf.ts"

export type Range = readonly [start: number, end: number]

/** With a shift of 5 bits a character, a 30-bit hash holds just the last 6. */
const keyLength = 6
const roll = (hash: number, code: number) => ((hash << 5) ^ code) & 0x3fffffff
const keyOf = (form: string) => {
  let hash = 0
  for (let at = 0; at < keyLength; at++) hash = roll(hash, form.charCodeAt(at))
  return hash
}

/** A form this short is found only as a word of its own: "a" would else mask half of every message. */
const maxWordOnlyLength = 3
const minCutLength = 8
const maxTailLength = 100
const isWordPart = (character = "") => /[\p{L}\d]/u.test(character)

const ellipsisAt = (text: string, at: number) => ["…", "..."].find((it) => text.startsWith(it, at))

/** Where `form` ends if it starts at `start`, whole or cut short by an ellipsis. */
const endOf = (form: string, text: string, start: number) => {
  let length = 0
  while (length < form.length && form.charCodeAt(length) === text.charCodeAt(start + length)) length++
  const end = start + length
  if (length === form.length) return end
  const ellipsis = length >= minCutLength && ellipsisAt(text, end)
  if (!ellipsis) return undefined
  // A browser's console cuts the middle out of a long text.
  for (let tail = Math.min(maxTailLength, form.length - length); tail >= minCutLength; tail--)
    if (text.startsWith(form.slice(-tail), end + ellipsis.length)) return end + ellipsis.length + tail
  return end
}

/** The first position in a range of a sorted list whose form is not `isBefore`. */
const bisect = (sorted: ReadonlyArray<string>, isBefore: (form: string) => boolean, low = 0, high = sorted.length) => {
  while (low < high) {
    const middle = (low + high) >> 1
    if (isBefore(sorted[middle] ?? "")) low = middle + 1
    else high = middle
  }
  return low
}

/** Where those forms end that start at `start`. Thousands can share a beginning, as all JWTs do. */
function* endsOf(sorted: ReadonlyArray<string>, text: string, start: number): Generator<number> {
  let [low, high] = [0, sorted.length]
  for (let depth = 0; high - low > 1 && !ellipsisAt(text, start + depth); depth++) {
    if (sorted[low]?.length === depth) yield start + depth
    const code = text.charCodeAt(start + depth)
    if (sorted[low]?.charCodeAt(depth) === code && sorted[high - 1]?.charCodeAt(depth) === code) continue
    low = bisect(sorted, (form) => !(form.charCodeAt(depth) >= code), low, high)
    high = bisect(sorted, (form) => form.charCodeAt(depth) === code, low, high)
  }
  for (const form of sorted.slice(low, high)) {
    const end = endOf(form, text, start)
    if (end !== undefined) yield end
  }
}

/** Finds the forms of many values in one pass over a text. Past `capacity` characters it forgets the oldest values. */
export class FormIndex {
  private readonly capacity: number
  private readonly values = new Map<string, ReadonlyArray<string>>()
  /** Each list is sorted. */
  private readonly byKey = new Map<number, Array<string>>()
  private readonly short: Array<string> = []
  private size = 0

  constructor(capacity = Number.POSITIVE_INFINITY) {
    this.capacity = capacity
  }

  get isEmpty(): boolean {
    return this.values.size === 0
  }

  get forms(): ReadonlyArray<string> {
    return [...this.values.values()].flat()
  }

  /** Gives the value's forms, which another index can take without deriving them again. */
  add(value: string, given?: ReadonlyArray<string>): ReadonlyArray<string> {
    const known = this.values.get(value)
    const forms = known ?? given ?? formsOf(value)
    this.values.delete(value)
    this.values.set(value, forms)
    if (known) return forms
    for (const form of forms) this.keep(form)
    for (const [oldest, itsForms] of this.values) {
      if (this.size <= this.capacity) break
      this.values.delete(oldest)
      for (const form of itsForms) this.forget(form)
    }
    return forms
  }

  private placeOf(form: string) {
    const list = form.length < keyLength ? this.short : (this.byKey.get(keyOf(form)) ?? [])
    return { list, at: bisect(list, (it) => it < form) }
  }

  private keep(form: string) {
    const { list, at } = this.placeOf(form)
    list.splice(at, 0, form)
    if (list !== this.short) this.byKey.set(keyOf(form), list)
    this.size += form.length
  }

  private forget(form: string) {
    const { list, at } = this.placeOf(form)
    list.splice(at, 1)
    if (list.length === 0 && list !== this.short) this.byKey.delete(keyOf(form))
    this.size -= form.length
  }

  *find(text: string): Generator<Range> {
    for (const form of this.short)
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1))
        if (form.length > maxWordOnlyLength || !(isWordPart(text[at - 1]) || isWordPart(text[at + form.length])))
          yield [at, at + form.length]
    if (this.byKey.size === 0) return
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at))
      const forms = this.byKey.get(hash)
      if (!forms) continue
      const start = at + 1 - keyLength
      for (const end of endsOf(forms, text, start)) yield [start, end]
    }
  }
}
