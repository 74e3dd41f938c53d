import { isCredentialName } from "@vera/core/plain"
import { escape as escapeRegex } from "effect/RegExp"
import { isPresent } from "../../code/language/control.ts"
import { fixedText } from "../../code/language/members.ts"
import type { Run } from "../../code/Run.ts"
import { present } from "../../code/value/Condition.ts"
import { concat, fromPlain, isStatic, plainOf, variable } from "../../code/value/residual.ts"
import { Dynamic, unsupported, type Value } from "../../code/value/Value.ts"
import { placeholders } from "../../rules/literal.ts"
import { nameOf, type ScopeName, scopeNames, type Variables } from "../Variables.ts"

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
export const variableScope = (run: Run, variables: Variables, code: string, scope: ScopeName) => {
  /** Steps have one value for a name, so they cannot follow a call whose outcome depends on its scope. */
  const nameIn = (given: Value, use: "read" | "set" | "unset" = "read") => {
    const name = fixedText(run, given, "A variable's name")
    const holders = variables.scopes.get(name) ?? new Set()
    const others = [...holders].filter((it) => it !== scope)
    const isHidden = others.some((it) => scopeNames.indexOf(it) > scopeNames.indexOf(scope))
    const wasSetElsewhere =
      scope !== "variables" && others.length > 0 && variables.written.has(name) && !holders.has(scope)
    if (isHidden || (use === "read" && wasSetElsewhere) || (use === "unset" && others.length > 0))
      unsupported(`The variable ${name} is also in pm.${others[0]}`)
    return name
  }
  const isSecret = (name: string) => isCredentialName(name) || variables.secretNames.has(name)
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
    const held = maySet(name) && !isSecret(name) ? run.hold(run.take(as, type, "value")) : as
    return variable(held, { type })
  }
  const set = (given: Value, value?: Value): undefined => {
    const name = nameIn(given, "set")
    const isSure = run.nesting === 0
    variables.declare(name, scope)
    // Postman throws on a member of nothing, even if no later step reads the variable.
    if (value instanceof Dynamic && value.facts.holder)
      run.emit({ action: "expect", variable: { [value.facts.holder]: present }, timeoutMs: 0 })
    if (!isSure && !variables.written.has(name))
      if (variables.given.get(name)) variables.read(name)
      else variables.mayBeUnset.set(nameOf(name), "set under a condition")
    run.emit({ action: "set", variables: { [nameOf(name)]: run.json(value ?? "") } })
    // A credential stays in its variable, so that it is written into no script.
    const isCredential = isSecret(name) && typeof value === "string" && value !== ""
    if (isCredential) variables.credentials.push({ name, value })
    variables.write(name, isSure && isStatic(value) && !isCredential ? { value: plainOf(value) } : undefined)
  }
  const has = (given: Value) =>
    variables.written.has(nameIn(given)) ? isPresent(run, get(given)) : variables.given.has(nameIn(given))
  const replaceIn = (template: Value) =>
    fromTemplate(run, variables, variables.fill(fixedText(run, template, "A template")))
  const unset = (given: Value) => {
    if (run.nesting > 0) unsupported("A variable is unset under a condition")
    const name = nameIn(given, "unset")
    set(name)
    variables.scopes.delete(name)
  }
  return { get, set, has, replaceIn, unset }
}
