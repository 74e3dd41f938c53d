import { call, invoke } from "../language/calls.ts"
import { choose, isPresent } from "../language/control.ts"
import { fieldsOf, fixedNumber, fixedText, itemsOf, member, setMember } from "../language/members.ts"
import { binary, logical } from "../language/operators.ts"
import type { Run } from "../Run.ts"
import { fold, quoted } from "../value/residual.ts"
import {
  api,
  Dynamic,
  each,
  fn,
  type Host,
  isCallable,
  isPrimitive,
  isRecord,
  record,
  Unknown,
  type Value
} from "../value/Value.ts"

/** A part of a value by a path such as `a.b[0]`. */
export const atPath = (run: Run, root: Value, path: Value): Value =>
  (typeof path === "number" ? [`${path}`] : (fixedText(run, path, "A path").match(/[^.[\]]+/g) ?? [])).reduce<Value>(
    (value, key) =>
      value === undefined || value === null ? undefined : member(run, value, /^\d+$/.test(key) ? Number(key) : key),
    root
  )

/** They change their argument, so leaving one out would change what is asserted. */
const mutators = /^(set|unset|update|remove|pull|reverse|fill|defaults|assign|extend|merge)/

/** The commonest functions of Lodash, which Cypress also has as `Cypress._`. */
export const lodashOf = (run: Run): Host => {
  const iteratee = (by: Value) =>
    isCallable(by)
      ? by
      : fn((item) =>
          isRecord(by)
            ? fieldsOf(run, by).reduce<Value>(
                (all, [key, it]) => logical(run, "&&", all, () => binary(run, "===", member(run, item, key), it)),
                true
              )
            : atPath(run, item, by)
        )
  const over = (name: string) => (list: Value, by: Value) => {
    if (!isRecord(list)) return invoke(run, list ?? [], name, [iteratee(by)])
    const fields = fieldsOf(run, list)
    const withKey = fn((item, at) => call(run, iteratee(by), [item, fields[Number(at)]?.[0]]))
    return invoke(
      run,
      fields.map(([, it]) => it),
      name,
      [withKey]
    )
  }
  const copy = (value: Value) =>
    fold<Value>(value, { leaf: (it) => it, list: (items) => items, record: (all) => record(Object.fromEntries(all)) })
  const lay =
    (isDeep: boolean) =>
    (target: Value, ...sources: Array<Value>): Value => {
      for (const [key, value] of sources.flatMap((it) => fieldsOf(run, it))) {
        const old = member(run, target, key)
        if (isDeep && !isPrimitive(old) && (isRecord(value) || Array.isArray(value))) lay(true)(old, value)
        else if (!isDeep || value !== undefined) setMember(run, target, key, isDeep ? copy(value) : value)
      }
      return target
    }
  const range = (from: Value, to?: Value) => {
    const [start, end] = to === undefined ? [0, fixedNumber(run, from)] : [fixedNumber(run, from), fixedNumber(run, to)]
    run.spend(Math.abs(end - start))
    return Array.from({ length: end - start }, (_, at) => start + at)
  }
  const known = (test: (value: Value) => boolean) => (value: Value) =>
    value instanceof Unknown
      ? value
      : value instanceof Dynamic
        ? new Unknown("The type of a result is not known")
        : test(value)
  const inert = new Unknown("This function of Lodash is not followed", "inert")
  return api(
    "Lodash",
    {
      ...each("map filter find some every flatMap findIndex forEach", over),
      each: over("forEach"),
      ...each("assign extend", () => lay(false)),
      merge: lay(true),
      cloneDeep: copy,
      range,
      times: (count, work) => range(count).map((at) => call(run, work, [at])),
      get: (root, path, fallback) => {
        const value = atPath(run, root, path)
        return fallback === undefined
          ? value
          : choose(
              run,
              isPresent(run, value),
              () => value,
              () => fallback
            )
      },
      includes: (list, item) => invoke(run, list, "includes", [item]),
      keys: (object) => fieldsOf(run, object).map(([key]) => key),
      values: (object) => fieldsOf(run, object).map(([, it]) => it),
      escapeRegExp: (text) => quoted(text),
      isArray: known(Array.isArray),
      isFunction: known(isCallable),
      isString: known((it) => typeof it === "string"),
      isEmpty: known((it) => (typeof it === "string" ? it : fieldsOf(run, it)).length === 0),
      noop: () => undefined,
      bindAll: (object, ...names) => {
        for (const name of names.flatMap((it) => (Array.isArray(it) ? itemsOf(run, it) : [it])))
          if (isCallable(member(run, object, name)))
            setMember(run, object, name, invoke(run, member(run, object, name), "bind", [object]))
      }
    },
    { get: (name) => (/^(default|__esModule|then)$/.test(name) || mutators.test(name) ? undefined : { value: inert }) }
  )
}
