import { boundNames, unwrap } from "@vera/impact/source"
import type { Node } from "oxc-parser"
import type { Run } from "../Run.ts"
import { flag, js } from "../value/residual.ts"
import { Dynamic, Host, record, Unknown, type Value } from "../value/Value.ts"
import { assignTo, keyOf } from "./calls.ts"
import { choose } from "./control.ts"
import { evaluate, guarded } from "./expressions.ts"
import { fieldsOf, itemsOf, member } from "./members.ts"
import { logical } from "./operators.ts"
import type { Scope } from "./Scope.ts"

/** Gives a value to the names of a pattern: declares them `into` a scope, or else assigns to them. */
export const bind = (run: Run, scope: Scope, wrapped: Node, value: Value, into?: Scope): void => {
  const node = unwrap(wrapped)
  const part = (pattern: Node, read: () => Value) => bind(run, scope, pattern, guarded(run, read), into)
  switch (node.type) {
    case "Identifier": {
      const cell = into ? into.cells.get(node.name) : scope.find(node.name)
      if (cell) run.journal.write(cell, value)
      else (into ?? scope.nearestFunction).declare(node.name, value)
      break
    }
    case "TSParameterProperty":
      bind(run, scope, node.parameter, value, into)
      break
    case "AssignmentPattern":
      part(node.left, () => {
        const fallback = () => evaluate(run, scope, node.right)
        if (!(value instanceof Dynamic) || value.facts.remote) return value === undefined ? fallback() : value
        if (value.facts.env) return logical(run, "??", value, fallback)
        return value.facts.type ? value : choose(run, flag(js`${value} === undefined`), fallback, () => value)
      })
      break
    case "ObjectPattern": {
      const taken = new Set<Value>()
      for (const property of node.properties) {
        if (property.type === "RestElement")
          part(property.argument, () =>
            record(Object.fromEntries(fieldsOf(run, value).filter(([key]) => !taken.has(key))))
          )
        else {
          const key = keyOf(run, scope, property)
          taken.add(key)
          part(property.value, () => member(run, value, key))
        }
      }
      break
    }
    case "ArrayPattern":
      node.elements.forEach((element, index) => {
        if (element?.type !== "RestElement") element && part(element, () => member(run, value, index))
        else if (value instanceof Dynamic) part(element.argument, () => new Dynamic(js`${value}.slice(${index})`))
        else part(element.argument, () => itemsOf(run, value instanceof Host ? value : (value ?? [])).slice(index))
      })
      break
    case "MemberExpression":
      assignTo(run, scope, node, value)
      break
    default:
      for (const name of boundNames(node)) into?.declare(name, new Unknown(`${node.type} is not understood`))
  }
}
