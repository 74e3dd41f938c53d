import { isCredentialName } from "@vera/core/plain"
import { escape as escapeRegex } from "effect/RegExp"
import { isPresent } from "../../code/language/control.ts"
import { fixedText } from "../../code/language/members.ts"
import type { Run } from "../../code/Run.ts"
import { concat, fromPlain, isStatic, plainOf, variable } from "../../code/value/residual.ts"
import { Dynamic, type Value } from "../../code/value/Value.ts"
import { placeholders } from "../../rules/literal.ts"
import { nameOf, type Variables } from "../Variables.ts"

/** A step's string as a text of a script. What is new at each reading, such as `{{fresh}}`, is read once. */
export const fromTemplate = (run: Run, variables: Variables, template: string): Value =>
  concat(
    ...template.split(placeholders).map((part, index) => {
      if (index % 2 === 0) return part.replaceAll("\\{{", "{{")
      if (/^(fresh|now)\b/.test(part)) return run.take(part, undefined, "value")
      return variable(part, { type: variables.defaults.has(part) ? "string" : undefined })
    })
  )

/** The methods of `pm.environment` and its like, in a script with this code. */
export const variableScope = (run: Run, variables: Variables, code: string) => {
  const nameIn = (given: Value) => fixedText(run, given, "A variable's name")
  const maySet = (name: string) =>
    new RegExp(`(set|clear)\\w*\\(\\s*([^\\s"'\`]|.${escapeRegex(name)}["'\`])`).test(code)
  const get = (given: Value): Value => {
    const name = nameIn(given)
    const known = variables.written.get(name)
    const as = variables.read(name)
    // A later pass of a loop sees what an earlier one set.
    if (known && !(run.nesting > 0 && maySet(name))) return fromPlain(known.value)
    const isWritten = variables.written.has(name)
    if (!isWritten && !variables.defaults.has(as)) variables.mayBeUnset.set(as, "never set")
    if (variables.mayBeUnset.has(as))
      return new Dynamic(`(${variable(as).code} === "" ? undefined : ${variable(as).code})`, { path: as })
    const type = isWritten || variables.given.get(name)?.includes("{{") ? undefined : "string"
    // The script keeps the value that it read, whatever it sets afterwards.
    const held = maySet(name) && !isCredentialName(name) ? run.hold(run.take(as, type, "value")) : as
    return variable(held, { type })
  }
  const set = (given: Value, value?: Value): undefined => {
    const name = nameIn(given)
    const isSure = run.nesting === 0
    if (!isSure && !variables.written.has(name))
      if (variables.given.get(name)) variables.read(name)
      else variables.mayBeUnset.set(nameOf(name), "set under a condition")
    run.emit({ action: "set", variables: { [nameOf(name)]: run.json(value ?? "") } })
    // A credential stays in its variable, so that it is written into no script.
    const isCredential = isCredentialName(name) && typeof value === "string" && value !== ""
    if (isCredential) variables.credentials.push({ name, value })
    variables.write(name, isSure && isStatic(value) && !isCredential ? { value: plainOf(value) } : undefined)
  }
  const has = (given: Value) =>
    variables.written.has(nameIn(given)) ? isPresent(run, get(given)) : variables.given.has(nameIn(given))
  const replaceIn = (template: Value) =>
    fromTemplate(run, variables, variables.fill(fixedText(run, template, "A template")))
  return { get, set, has, replaceIn, unset: (name: Value) => set(name) }
}
