import { boundNames, isErased } from "@vera/impact/source"
import type { Node, SwitchStatement } from "oxc-parser"
import { caughtError, messageOf } from "../library/errors.ts"
import type { Run } from "../Run.ts"
import { ofEach } from "../value/Condition.ts"
import { js, variable } from "../value/residual.ts"
import {
  Closure,
  Dynamic,
  Host,
  Obj,
  type Sequence,
  Unknown,
  Unsupported,
  unsupported,
  type Value
} from "../value/Value.ts"
import { named } from "./classes.ts"
import { andThen, attempt, branch, type Completion, explore, returning, truth } from "./control.ts"
import { evaluate } from "./expressions.ts"
import { loop } from "./loop.ts"
import { fieldsOf, listOf } from "./members.ts"
import { binary } from "./operators.ts"
import { bind } from "./patterns.ts"
import type { Scope } from "./Scope.ts"

/** How many passes of a loop that may end at any of them are written out before the rest is left to the test. */
const unrolledExits = 4

const without = (kind: string, completion: Completion) => (completion?.kind === kind ? undefined : completion)

/** Runs `pass` on each index, until one jumps. */
const inTurn = (run: Run, count: number, pass: (index: number) => Completion, from = 0): Completion => {
  for (let index = from; index < count; index++) {
    const completion = pass(index)
    if (completion)
      return index + 1 < count ? andThen(run, completion, () => inTurn(run, count, pass, index + 1)) : completion
  }
  return undefined
}

/** A loop that only checks each item of a variable is one check of the list for each of its own. */
const checkEach = (run: Run, { path }: Sequence, pass: (item: Value, index: Value) => Completion): boolean => {
  if (!path || run.isDeclaring) return false
  const item = run.fresh("item")
  const index = variable(run.fresh("index"), { type: "number" })
  const { steps, changes, completion, isDead } = explore(run, () => pass(variable(item), index))
  const checks = steps.flatMap((step) => {
    const each = step.action === "expect" && ofEach(item, step.variable ?? {})
    return each && !JSON.stringify(step).includes(`{{${index.facts.path}`)
      ? { ...step, variable: { [path]: each } }
      : []
  })
  const fits = checks.length > 0 && checks.length === steps.length && changes.size === 0 && !completion && !isDead
  if (fits) for (const step of checks) run.emit(step)
  return fits
}

/** Writes out a loop over known items, and leaves any other to the running test. */
export const iterate = (
  run: Run,
  list: Array<Value> | Sequence,
  pass: (item: Value, index: Value) => Completion
): Completion =>
  Array.isArray(list)
    ? inTurn(run, list.length, (index) => pass(list[index], index))
    : checkEach(run, list, pass)
      ? undefined
      : loop(run, { times: list.length }, (index) => pass(list.at(index), index))

/** A loop over what cannot be listed is a loss, and its body is followed once for the tests and losses in it. */
const iterateUnknown = (run: Run, list: Unknown, pass: (item: Value, index: Value) => Completion): undefined => {
  const { doubt } = run
  run.doubt = list.reason
  const { steps, changes } = explore(run, () => pass(list, list))
  run.doubt = doubt
  if (steps.length > 0) run.lose(list.reason)
  run.steps.push(...steps)
  for (const slot of changes.keys()) run.journal.write(slot, list)
}

const repeatWhile = (run: Run, test: () => Value, pass: () => Completion, exits = 0): Completion => {
  for (;;) {
    let holds: Value
    const probe = explore(run, () => {
      holds = truth(run, test())
      return undefined
    })
    if (holds instanceof Unknown) return iterateUnknown(run, holds, pass)
    if (typeof holds !== "boolean" || probe.steps.length > 0 || exits >= unrolledExits) return loop(run, { test }, pass)
    test()
    if (!holds) return undefined
    const completion = pass()
    if (completion) return andThen(run, completion, () => repeatWhile(run, test, pass, exits + 1))
  }
}

const executeSwitch = (run: Run, scope: Scope, { discriminant, cases }: SwitchStatement): Completion => {
  const value = evaluate(run, scope, discriminant)
  const from = (index: number) =>
    index < 0
      ? undefined
      : without(
          "break",
          executeBlock(
            run,
            scope.child(),
            cases.slice(index).flatMap((it) => it.consequent)
          )
        )
  const pick = (index: number): Completion => {
    const clause = cases[index]
    if (!clause) return from(cases.findIndex((it) => !it.test))
    const isMatch = clause.test ? binary(run, "===", value, evaluate(run, scope, clause.test)) : false
    return branch(
      run,
      isMatch,
      () => from(index),
      () => pick(index + 1)
    )
  }
  return pick(0)
}

const executeNode = (run: Run, scope: Scope, node: Node): Completion => {
  const valueAt = (inner: Node) => evaluate(run, scope, inner)
  switch (node.type) {
    case "ExpressionStatement": {
      const value = valueAt(node.expression)
      if (value instanceof Host && value.does.unfinished) unsupported(value.does.unfinished)
      if (!(value instanceof Unknown) || value.kind !== "plain" || node.expression.type === "AssignmentExpression")
        return
      run.place = { file: scope.file, node }
      if (run.isDeclaring) run.onStray?.(value.reason)
      else run.lose(value.reason)
      return undefined
    }
    case "VariableDeclaration":
      for (const { id, init } of node.declarations) {
        const into = node.kind === "var" ? scope.nearestFunction : scope
        if (!init && node.kind === "var" && id.type === "Identifier" && into.cells.has(id.name)) continue
        bind(run, scope, id, init ? named(valueAt(init), id.type === "Identifier" && id.name) : undefined, into)
      }
      return undefined
    case "ClassDeclaration":
      if (node.id) scope.declare(node.id.name, valueAt(node))
      return undefined
    case "TSEnumDeclaration": {
      const members = new Obj()
      const inner = scope.declare(node.id.name, members).child()
      let last: Value = -1
      for (const { id, initializer } of node.body.members) {
        const name = id.type === "Identifier" ? id.name : `${valueAt(id)}`
        last = initializer ? evaluate(run, inner, initializer) : binary(run, "+", last, 1)
        members.define(name, last)
        inner.declare(name, last)
      }
      return undefined
    }
    case "FunctionDeclaration":
    case "DebuggerStatement":
      return undefined
    case "BlockStatement":
      return executeBlock(run, scope.child(), node.body)
    case "ReturnStatement":
      return returning(node.argument ? valueAt(node.argument) : undefined)
    case "BreakStatement":
    case "ContinueStatement":
      if (node.label) unsupported("A jump to a label has no counterpart in steps")
      return { kind: node.type === "BreakStatement" ? "break" : "continue", when: true }
    case "LabeledStatement":
      return execute(run, scope, node.body)
    case "ThrowStatement": {
      let message: Value
      // The test fails here whatever it takes to word the error.
      explore(run, () => {
        message = messageOf(run, valueAt(node.argument))
        return undefined
      })
      run.place = { file: scope.file, node }
      return run.fail(message)
    }
    case "IfStatement": {
      const { consequent, alternate } = node
      const test = valueAt(node.test)
      return branch(
        run,
        test,
        () => execute(run, scope, consequent),
        () => (alternate ? execute(run, scope, alternate) : undefined)
      )
    }
    case "SwitchStatement":
      return executeSwitch(run, scope, node)
    case "TryStatement": {
      const { block, handler, finalizer } = node
      const work = () => execute(run, scope, block)
      const completion = !handler
        ? work()
        : attempt(run, work, () => {
            const inner = scope.child()
            if (handler.param) bind(run, inner, handler.param, caughtError(), inner)
            return execute(run, inner, handler.body)
          })
      return (finalizer && execute(run, scope, finalizer)) || completion
    }
    case "ForOfStatement":
    case "ForInStatement": {
      const { left, body } = node
      const list = valueAt(node.right)
      const pass = (item: Value) => {
        const inner = scope.child()
        const declared = left.type === "VariableDeclaration" ? left.declarations[0]?.id : undefined
        bind(run, inner, declared ?? left, item, declared && inner)
        return without("continue", execute(run, inner, body))
      }
      if (list instanceof Unknown) return iterateUnknown(run, list, pass)
      const keys = () =>
        list instanceof Dynamic ? new Dynamic(js`Object.keys(${list})`) : fieldsOf(run, list).map(([key]) => key)
      return without("break", iterate(run, listOf(run, node.type === "ForOfStatement" ? list : keys()), pass))
    }
    case "ForStatement":
    case "WhileStatement":
    case "DoWhileStatement": {
      const inner = scope.child()
      const { init = null, update = null } = node.type === "ForStatement" ? node : {}
      if (init?.type === "VariableDeclaration") execute(run, inner, init)
      else if (init) evaluate(run, inner, init)
      const pass = () => {
        // A test declared in a pass keeps that pass's counter.
        const own = inner.child()
        if (run.isDeclaring) for (const [name, { value }] of inner.cells) own.declare(name, value)
        const completion = without("continue", execute(run, own, node.body))
        for (const [name, { value }] of own.cells) inner.declare(name, value)
        return andThen(run, completion, () => void (update && evaluate(run, inner, update)))
      }
      const rest = () => repeatWhile(run, () => (node.test ? evaluate(run, inner, node.test) : true), pass)
      return without("break", node.type === "DoWhileStatement" ? andThen(run, pass(), rest) : rest())
    }
    default:
      return isErased(node) ? undefined : unsupported(`${node.type} has no counterpart in steps`)
  }
}

export const execute = (run: Run, scope: Scope, node: Node): Completion => {
  run.spend()
  run.place = { file: scope.file, node }
  try {
    return executeNode(run, scope, node)
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error
    run.place = { file: scope.file, node }
    run.lose(error.reason)
    if (run.isDeclaring) run.onStray?.(error.reason)
    return undefined
  }
}

/** Declares the names of a block before its first statement runs. */
export const hoist = (scope: Scope, nodes: ReadonlyArray<Node>): void => {
  for (const node of nodes) {
    if (node.type === "FunctionDeclaration" && node.id)
      scope.declare(node.id.name, new Closure(node, scope, node.id.name))
    if ((node.type === "ClassDeclaration" || node.type === "TSEnumDeclaration") && node.id)
      scope.declare(node.id.name, new Unknown(`${node.id.name} is used before it is defined`))
    if (node.type !== "VariableDeclaration" || node.declare) continue
    const into = node.kind === "var" ? scope.nearestFunction : scope
    for (const name of node.declarations.flatMap(({ id }) => boundNames(id)))
      if (!into.cells.has(name)) into.declare(name, node.kind === "var" ? undefined : new Unknown(`${name} is not set`))
  }
}

export const executeBlock = (run: Run, scope: Scope, nodes: ReadonlyArray<Node>): Completion => {
  hoist(scope, nodes)
  return inTurn(run, nodes.length, (index) => nodes[index] && execute(run, scope, nodes[index]))
}
