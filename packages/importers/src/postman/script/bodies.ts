import { invoke } from "../../code/language/calls.ts"
import { globalsOf } from "../../code/library/globals.ts"
import type { Run } from "../../code/Run.ts"
import { pathIn } from "../../code/value/Condition.ts"
import { fold, fromPlain } from "../../code/value/residual.ts"
import { api, Dynamic, isPrimitive, record, Unknown, type Value } from "../../code/value/Value.ts"
import { type Fields, fields, parseJson, text } from "../../source/loose.ts"
import type { Variables } from "../Variables.ts"
import { jsonOf } from "./response.ts"
import { fromTemplate } from "./variableScope.ts"

/** Postman's `JSON`, and a value as a request's fields. Bodies are read and written with no script. */
export const bodies = (run: Run, variables: Variables) => {
  const plain = (name: string, args: Array<Value>) => invoke(run, globalsOf(run).JSON, name, args)
  const stringified = new WeakMap<object, Value>()
  const parsed = new WeakMap<object, () => Value>()
  const toFields = (value: Value): unknown =>
    fold<unknown>(value, {
      leaf: (it) => {
        if (typeof it === "string") return variables.fill(it)
        const source = isPrimitive(it) ? undefined : stringified.get(it)
        return source === undefined ? run.json(it) : JSON.stringify(toFields(source))
      },
      list: (items) => items,
      record: Object.fromEntries
    })
  const json = api("JSON", {
    parse: (given, ...rest) => {
      const response = /^(response(?:_\d+)?)\.text$/.exec(pathIn(given) ?? "")?.[1]
      const known = isPrimitive(given) ? undefined : parsed.get(given)
      if (rest.length > 0 || !(response || known)) return plain("parse", [given, ...rest])
      return response ? jsonOf(run, response) : known?.()
    },
    stringify: (...args) => {
      const result = plain("stringify", args)
      if (result instanceof Dynamic && args.length === 1 && !(args[0] instanceof Dynamic))
        stringified.set(result, args[0])
      return result
    }
  })
  const bodyOf = (request: Fields) => {
    const template = variables.fill(text(fields(request.body).raw))
    if (/\{\{(fresh|now)\b/.test(template)) return new Unknown("The dynamic variables in a request's body are not kept")
    const [body, value] = [fromTemplate(run, variables, template), parseJson(template)]
    const leaf = (it: Value) => (typeof it === "string" ? fromTemplate(run, variables, it) : it)
    if (body instanceof Dynamic && value !== undefined)
      parsed.set(body, () =>
        fold<Value>(fromPlain(value), { leaf, list: (it) => it, record: (it) => record(Object.fromEntries(it)) })
      )
    return body
  }
  return { json, toFields, bodyOf }
}
