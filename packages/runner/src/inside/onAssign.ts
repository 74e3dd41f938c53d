/**
 * Calls `found` the first time that any object gains the property `name` with a value that `accepts` likes.
 *
 * Playwright offers no hook for what Vera needs and has moved its code into bundles, but the names of a few fields
 * have stayed the same in every supported version.
 */
export const onAssign = <Value, Owner = object>(
  name: string,
  accepts: (value: Partial<Value>) => unknown,
  found: (value: Value, owner: Owner) => void
): void => {
  Object.defineProperty(Object.prototype, name, {
    configurable: true,
    set(value) {
      // Constructors first assign a blank, which must not hide the real assignment.
      if (value === undefined || value === "") return
      Reflect.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true })
      if (value === null || !accepts(value)) return
      Reflect.deleteProperty(Object.prototype, name)
      found(value, this)
    }
  })
}

/** Replaces a method with one that is handed the original, bound to the same receiver. */
export const around = <Args extends Array<unknown>, Result, Self = object>(
  owner: object,
  name: string,
  replacement: (original: (...args: Args) => Result, args: Args, self: Self) => Result
): void => {
  const method: unknown = Reflect.get(owner, name)
  if (typeof method !== "function") return
  const apply = (_: unknown, self: Self, args: Args) =>
    replacement((...given) => Reflect.apply(method, self, given), args, self)
  Reflect.set(owner, name, new Proxy(method, { apply }))
}
