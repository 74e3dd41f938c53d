import { keyName } from "@vera/impact/source"
import { fieldsOf, option } from "../code/language/members.ts"
import type { Run } from "../code/Run.ts"
import { Closure, isCallable, isRecord, unsupported, type Value } from "../code/value/Value.ts"

export interface Fixture {
  readonly name: string
  /** A value, or a function that hands one to `use`. */
  readonly value: Value
  readonly isAuto: boolean
}

/** The fixtures of `test.extend`, or the options of `test.use`. */
export const fixturesIn = (run: Run, fields: ReadonlyArray<readonly [string, Value]>): Array<Fixture> =>
  fields.map(([name, given]) => {
    const settings = Array.isArray(given) && given.length === 2 && isRecord(given[1]) ? given[1] : undefined
    const isTuple = fieldsOf(run, settings).some(([key]) => /^(scope|auto|option|timeout|box|title)$/.test(key))
    return {
      name,
      value: isTuple && Array.isArray(given) ? given[0] : given,
      isAuto: isTuple && Boolean(option(run, settings, "auto"))
    }
  })

/** The fixtures that a function asks for, by the names in its first parameter. */
export const wantedBy = (work: Value): Array<string> => {
  const [first] = work instanceof Closure ? work.node.params : []
  if (first?.type !== "ObjectPattern") return []
  return first.properties.map(
    (it) =>
      (it.type === "Property" && keyName(it.key, it.computed)) || unsupported("A function does not name its fixtures")
  )
}

export interface Provider {
  /** One of Playwright's own, which may ask for others in turn. */
  readonly builtIn: (name: string, need: Need, use: (value: Value) => void) => void
  /** Calls a fixture's function. */
  readonly run: (fixture: Fixture, given: Record<string, Value>, use: (value: Value) => void) => void
}

export type Need = (names: ReadonlyArray<string>, use: (values: Record<string, Value>) => void) => void

/** Sets fixtures up as they are first needed. All that follows runs inside their `use`, so they end in reverse. */
export const needOf = (fixtures: ReadonlyArray<Fixture>, provider: Provider): Need => {
  const made = new Map<string, Value>()
  const one = (name: string, below: number, use: (value: Value) => void): void => {
    const at = fixtures.findLastIndex((it, index) => it.name === name && index < below)
    const key = `${at} ${name}`
    const keep = (value: Value) => {
      made.set(key, value)
      use(value)
    }
    const fixture = fixtures[at]
    if (made.has(key)) use(made.get(key))
    else if (!fixture) provider.builtIn(name, need, keep)
    else if (!isCallable(fixture.value)) keep(fixture.value)
    else need(wantedBy(fixture.value), (given) => provider.run(fixture, given, keep), at)
  }
  // A fixture that asks for its own name is given the one that it replaces.
  const need = ([name, ...rest]: ReadonlyArray<string>, use: Parameters<Need>[1], asker = -1): void =>
    name === undefined
      ? use({})
      : one(name, fixtures[asker]?.name === name ? asker : fixtures.length, (value) =>
          need(rest, (values) => use({ ...values, [name]: value }), asker)
        )
  return need
}
