/** Puts off a computation until it is first needed. */
export const once = <A>(compute: () => A) => {
  let value: A | undefined
  return () => {
    value ??= compute()
    return value
  }
}
