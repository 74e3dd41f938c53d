import { type Conditions, escapeTemplate, type Matcher, type Step, solePlaceholder } from "@vera/core/steps"
import * as Predicate from "effect/Predicate"
import { type Node, parseSync } from "oxc-parser"
import { pathOf } from "../request/responsePath.ts"
import { placeholders } from "../rules/literal.ts"
import { mapStrings } from "../rules/mapSteps.ts"
import { fields, list } from "../source/loose.ts"

type Checks = Readonly<Record<string, Matcher>>

/** What an expression comes to in a step's own terms: a value, a condition on variables, or neither. */
interface Meaning {
  readonly value?: unknown
  readonly checks?: Checks | undefined
}

const pathIn = ({ value }: Meaning) => (typeof value === "string" ? solePlaceholder(value) : undefined)
const on = (subject: Meaning, matcher: Conditions | undefined): Meaning => {
  const path = pathIn(subject)
  return { checks: path && matcher ? { [path]: matcher } : undefined }
}
const checksOf = (it: Meaning) => it.checks ?? on(it, { truthy: true }).checks
const negated = (it: Meaning): Meaning => {
  const [[path, matcher] = [], ...more] = Object.entries(checksOf(it) ?? {})
  if (!path || more.length > 0 || !Predicate.isRecord(matcher)) return {}
  const opposite = "not" in matcher ? matcher.not : "truthy" in matcher ? { truthy: !matcher.truthy } : { not: matcher }
  return { checks: { [path]: opposite as Matcher } }
}
const both = (a: Meaning, b: Meaning): Meaning => {
  const [first, second] = [checksOf(a), checksOf(b)]
  if (!first || !second) return {}
  const merged = { ...first }
  for (const [path, it] of Object.entries(second)) {
    if (Object.keys(fields(it)).some((key) => key in fields(first[path]))) return {}
    merged[path] = { ...fields(first[path]), ...fields(it) }
  }
  return { checks: merged }
}

const bounds = { ">": "gt", ">=": "gte", "<": "lt", "<=": "lte" } as const
const mirrored: Readonly<Record<string, string>> = { ">": "<", ">=": "<=", "<": ">", "<=": ">=" }
const types = ["string", "number", "boolean"] as const

const meaningOf = (code: string, args: ReadonlyArray<Meaning>): Meaning => {
  const source = (node: Node) => code.slice(node.start, node.end)
  const all = (nodes: ReadonlyArray<Node | null>) => {
    const values = nodes.map((it) => (it ? of(it).value : undefined))
    return values.includes(undefined) ? undefined : values
  }
  const member = (object: Meaning, key: unknown): Meaning => {
    const path = pathIn(object)
    const isFixed = typeof key === "number" || (typeof key === "string" && !/[{}]/.test(key))
    return path && isFixed ? { value: `{{${pathOf(path, [key])}}}` } : {}
  }
  const compare = (operator: string, left: Node, right: Node): Meaning => {
    const [a, b] = [of(left), of(right)]
    if (a.value !== undefined && !pathIn(a) && (pathIn(b) || b.value === undefined) && source(right) !== "undefined")
      return compare(mirrored[operator] ?? operator, right, left)
    const isEquality = operator.startsWith("==")
    if (left.type === "UnaryExpression" && left.operator === "typeof" && isEquality) {
      const type = types.find((it) => it === b.value)
      return on(of(left.argument), b.value === "undefined" ? { exists: false } : type && { type })
    }
    if (left.type === "CallExpression" && /\.indexOf$/.test(source(left.callee))) {
      const holds = call(left, "includes")
      const test = `${operator.slice(0, 2)} ${b.value}`
      return test === "> -1" || test === ">= 0" ? holds : test === "== -1" || test === "< 0" ? negated(holds) : {}
    }
    const bound = Object.entries(bounds).find(([sign]) => sign === operator)?.[1]
    if (bound) return typeof b.value === "number" ? on(a, { [bound]: b.value }) : {}
    if (!isEquality) return {}
    if (source(right) === "undefined" && operator === "===") return on(a, { exists: false })
    if (operator === "===") return b.value === undefined ? {} : on(a, { equals: b.value, strict: true })
    if (b.value === null) return negated(both(on(a, { exists: true }), on(a, { not: { type: "null" } })))
    if (typeof b.value === "number") return on(a, { oneOf: [b.value, `${b.value}`] })
    if (typeof b.value !== "string" || b.value.includes("{{")) return {}
    return on(a, { oneOf: Number.isNaN(Number(b.value)) ? [b.value] : [b.value, Number(b.value)] })
  }
  const call = (node: Extract<Node, { type: "CallExpression" }>, as?: string): Meaning => {
    const { callee } = node
    const first = node.arguments[0] ? of(node.arguments[0]) : {}
    if (source(callee) === "Array.isArray") return on(first, { type: "array" })
    if (source(callee) === "Number.isInteger") return on(first, { schema: { type: "integer" } })
    if (source(callee) === "Boolean") return { checks: checksOf(first) }
    if (callee.type !== "MemberExpression" || node.arguments.length !== 1) return {}
    const { object } = callee
    const method = as ?? source(callee.property)
    if (method === "test" && object.type === "Literal" && "regex" in object)
      return on(first, { regex: escapeTemplate(object.regex.pattern), flags: object.regex.flags || undefined })
    if (method === "hasOwnProperty") return on(member(of(object), first.value), { exists: true })
    if (method !== "includes" || first.value === undefined) return {}
    const whole = of(object)
    return Array.isArray(whole.value) ? on(first, { oneOf: whole.value }) : on(whole, { contains: first.value })
  }

  const of = (node: Node): Meaning => {
    switch (node.type) {
      case "Literal":
        return "regex" in node
          ? {}
          : { value: typeof node.value === "string" ? escapeTemplate(node.value) : node.value }
      case "ArrayExpression":
        return { value: all(node.elements) }
      case "MemberExpression": {
        const key = node.computed ? of(node.property).value : source(node.property)
        return source(node.object) === "args" ? (args[Number(key)] ?? {}) : member(of(node.object), key)
      }
      case "UnaryExpression":
        if (node.operator === "-" && node.argument.type === "Literal") return { value: Number(source(node)) }
        return node.operator === "!" ? negated(of(node.argument)) : {}
      case "BinaryExpression":
        return node.operator.startsWith("!")
          ? negated(compare(node.operator.replace("!", "="), node.left, node.right))
          : compare(node.operator, node.left, node.right)
      case "LogicalExpression":
        return node.operator === "&&" ? both(of(node.left), of(node.right)) : {}
      case "ConditionalExpression": {
        const [test, yes, no] = [node.test, node.consequent, node.alternate]
        // `a || {}` only keeps a script from throwing, and a step reads a part of nothing as absent.
        if (source(test) === source(yes) && /^\{\s*\}$/.test(source(no))) return of(test)
        if (source(test) === source(no)) return both(of(test), of(yes))
        return source(test) === source(yes) ? negated(both(negated(of(test)), negated(of(no)))) : {}
      }
      case "CallExpression":
        return call(node)
      default:
        return {}
    }
  }
  const [statement, ...more] = parseSync("script.js", code, { preserveParens: false }).program.body
  return statement?.type === "ReturnStatement" && statement.argument && more.length === 0 ? of(statement.argument) : {}
}

/**
 * Rewrites the scripts that only compare or read variables as plain conditions and placeholders, and drops the steps
 * that work out what nothing uses. A test with no script left needs no browser.
 */
export const withoutPage = (given: ReadonlyArray<Step>, isPure: (step: Step) => boolean): Array<Step> => {
  const meanings = new Map<string, Meaning>()
  const pure = new WeakSet<Step>()
  const resolve = (name: string): Meaning => meanings.get(name) ?? { value: `{{${name}}}` }
  const inText = (text: string) =>
    text.replace(placeholders, (all, name) => (pathIn(resolve(name)) ? `${resolve(name).value}` : all))
  const inChecks = (checks: Checks = {}): Checks =>
    Object.fromEntries(
      Object.entries(checks).flatMap(([name, matcher]) => {
        const meaning = resolve(name)
        const isTest = Predicate.isRecord(matcher) && matcher.truthy === true
        return isTest && meaning.checks ? Object.entries(meaning.checks) : [[pathIn(meaning) ?? name, matcher]]
      })
    )
  const rewrite = (original: Step): Step => {
    let step = mapStrings(original, (text, [key]) =>
      key === "code" || key === "steps" || key === "else" ? text : inText(text)
    )
    if ("steps" in original) step = { ...step, steps: original.steps.map(rewrite) } as Step
    if ("else" in original && original.else) step = { ...step, else: original.else.map(rewrite) } as Step
    if (step.action === "if") step = { ...step, condition: { variable: inChecks(step.condition.variable) } }
    if (step.action === "expect") step = { ...step, variable: inChecks(step.variable) }
    if (step.action === "script") {
      const meaning = meaningOf(
        step.code,
        list(step.args).map((it) => resolve(solePlaceholder(`${it}`) ?? ""))
      )
      const path = pathIn(meaning)
      const variable = path ? { [path]: step.expect ?? null } : meaning.checks
      const { note, soft } = step
      if (step.expect === undefined)
        meanings.set(step.as ?? "", path || meaning.checks ? meaning : resolve(step.as ?? ""))
      else if (
        variable &&
        !step.as &&
        (path || step.expect === true || JSON.stringify(step.expect) === '{"truthy":true}')
      )
        step = { action: "expect", variable, note, soft }
    }
    if (isPure(original)) pure.add(step)
    return step
  }

  const used = new Set<string>()
  const prune = (steps: ReadonlyArray<Step>): Array<Step> =>
    steps.reduceRight<Array<Step>>((kept, step) => {
      const sets = step.action === "script" ? [step.as ?? ""] : step.action === "set" ? Object.keys(step.variables) : []
      if (pure.has(step) && sets.length > 0 && !sets.some((name) => used.has(name))) return kept
      const inner =
        step.action === "if" ? { steps: prune(step.steps), else: unlessNone(prune(step.else ?? [])) } : undefined
      if (inner && inner.steps.length === 0 && !inner.else) return kept
      const own = step.action === "if" ? step.condition : step
      for (const [word] of JSON.stringify(own).matchAll(/\w+/g)) used.add(word)
      kept.unshift(step.action === "if" ? { ...step, ...inner } : step)
      return kept
    }, [])
  return prune(given.map(rewrite))
}

const unlessNone = (steps: Array<Step>) => (steps.length > 0 ? steps : undefined)
