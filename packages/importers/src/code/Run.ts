import { isCredentialName } from "@vera/core/plain"
import { escapeTemplate, type Pattern, type Step, type StepOf } from "@vera/core/steps"
import type { Node } from "oxc-parser"
import { variableName } from "../rules/literal.ts"
import type { SourceFile } from "./language/SourceFiles.ts"
import { Journal } from "./value/Journal.ts"
import { codeOf, concat, dataOf, entriesOf, fold, fromPlain, regexIn, variable } from "./value/residual.ts"
import {
  Dynamic,
  type Facts,
  Getter,
  isPrimitive,
  isRecord,
  type Primitive,
  type Remote,
  refuse,
  Unknown,
  unsupported,
  type Value
} from "./value/Value.ts"

export const limits = {
  ...{ operations: 2_000_000, calls: 100, nesting: 24, steps: 5_000, tests: 5_000 },
  /** Of a test that is past another limit. */
  keptSteps: 200
}

/** Ends the evaluation of a test or file that is past a limit. */
export class Exhausted {
  constructor(readonly reason: string) {}
}

/** Ends a path on which the test has failed. */
export class Halt {}

/** A call of one of the suite's named functions. */
export interface Frame {
  readonly name: string
  readonly place: string
  readonly parent: Frame | undefined
}

/** One spec file's evaluation: the steps so far, and the means to put values into them. */
export class Run {
  steps: Array<Step> = []
  names = 0
  /** How many steps have been made, dropped ones too. */
  ticks = 0
  fuel = limits.operations
  calls = 0
  nesting = 0
  /** While a file declares its tests there is no page, and no environment variable is set. */
  isDeclaring = true
  /** A callback is being written as one expression. */
  isSymbolic = false
  /** Why the code being evaluated may not run at all. */
  doubt: string | undefined
  /** Is told of a statement outside any test that could not be followed. */
  onStray: ((reason: string) => void) | undefined
  frame: Frame | undefined
  place: { file: SourceFile; node: Node } | undefined
  readonly journal = new Journal(() => this.ticks)
  readonly frames = new WeakMap<Step, Frame>()
  /** Steps that only work out a value, and go if nothing uses it. */
  readonly pure = new WeakSet<Step>()
  /** Defaults of the environment's variables. */
  readonly defaults = new Map<string, Primitive>()

  endings: Array<() => unknown> = []
  /** Files that the suite writes, whose content is therefore not known. */
  readonly written = new Set<string>()

  constructor(readonly root: string) {}

  /** Starts on a test, whatever state the one before was stopped in. */
  startTest(steps: Array<Step>): void {
    Object.assign(this, { steps, fuel: limits.operations, calls: 0, nesting: 0, endings: [] })
    Object.assign(this, { frame: undefined, isDeclaring: false, isSymbolic: false, doubt: undefined })
  }

  fresh(hint = "value"): string {
    return `${hint}_${++this.names}`
  }

  /** The steps that some work makes, kept apart. */
  capture(work: () => void): Array<Step> {
    const steps: Array<Step> = []
    this.into(steps, work)
    return steps
  }

  /** Does some work whose steps go to this list, which keeps them if the work throws. */
  into<A>(steps: Array<Step>, work: () => A): A {
    const outer = this.steps
    this.steps = steps
    try {
      return work()
    } finally {
      this.steps = outer
    }
  }

  get source(): string {
    return this.place ? this.place.file.sourceOf(this.place.node) : ""
  }

  spend(amount = 1): void {
    this.fuel -= amount
    if (this.fuel < 0) throw new Exhausted(`Following the code takes more than ${limits.operations} operations`)
  }

  emit<S extends Step>(step: S): S {
    if (this.steps.length >= limits.steps) throw new Exhausted(`The test has more than ${limits.steps} steps`)
    this.spend(40)
    this.ticks++
    this.steps.push(step)
    if (this.frame) this.frames.set(step, this.frame)
    return step
  }

  emitPure<S extends Step>(step: S): S {
    this.pure.add(this.emit(step))
    return step
  }

  /** Leaves some work for the end of the test's body. */
  atEnd(work: () => unknown): void {
    if (this.nesting > 0) unsupported("A handler that asserts is added under a condition")
    this.endings.push(work)
  }

  /** Whether steps do more than work out values. */
  hasEffect(steps: ReadonlyArray<Step>): boolean {
    return steps.some((step) =>
      step.action === "if" ? this.hasEffect([...step.steps, ...(step.else ?? [])]) : !this.pure.has(step)
    )
  }

  /** Keeps the value that a built-in placeholder has now. */
  take(placeholder: string, type: Facts["type"], hint: string): Dynamic {
    const name = this.fresh(hint)
    this.emitPure({ action: "set", variables: { [name]: `{{${placeholder}}}` } })
    return variable(name, { type, isWord: true })
  }

  /** Takes back a step if it is the latest. */
  retract(step: Step | undefined): boolean {
    return step !== undefined && this.steps.at(-1) === step && this.steps.pop() !== undefined
  }

  lose(reason: string): Unknown {
    this.spend(1000)
    if (this.isDeclaring) return new Unknown(reason)
    const last = this.steps.at(-1)
    const { source } = this
    if (last?.action !== "unconverted" || last.source !== source || last.reason !== reason)
      this.emit({ action: "unconverted", source, reason })
    return new Unknown(reason, "reported")
  }

  fail(message: Value): never {
    this.emit({
      action: "fail",
      message: typeof message === "string" ? escapeTemplate(message) : "The suite throws an error here",
      note: this.source
    })
    throw new Halt()
  }

  /** What a variable, property or list holds at this point. */
  current = (value: Value): Value => {
    if (isPrimitive(value)) return value
    const replacement = this.journal.replacementOf(value)
    if (replacement === undefined) return value
    const read = replacement instanceof Getter ? replacement.read(value) : replacement
    return read instanceof Dynamic ? new Dynamic(read.code, { ...read.facts, owner: value }) : read
  }

  env(given: string): Dynamic {
    const name = variableName(given)
    const facts = { env: name, type: "string", assumed: { value: undefined } } as const
    return variable(isCredentialName(name) ? `secret.${name}` : name, facts)
  }

  /** A script step, whose arguments are the variables, and the `=` and JSON, that its code has between NULs. */
  script({ code, target, all }: Remote, isBody = false): StepOf<"script"> {
    const names: Array<string> = []
    const body = code.replace(/\0([^\0]*)\0/g, (_, name: string) => {
      if (!names.includes(name)) names.push(name)
      return `args[${names.indexOf(name)}]`
    })
    const given = (name: string) =>
      name.startsWith("=") ? this.json(fromPlain(JSON.parse(name.slice(1)))) : `{{${name}}}`
    const args = names.length > 0 ? names.map(given) : undefined
    return { action: "script", target, all, code: isBody ? body : `return ${body}`, args }
  }

  /** Runs code in the page for its value, which is dropped along with the step if nothing uses it. */
  compute(remote: Remote | string, facts: Facts = {}, hint?: string): Dynamic {
    const as = this.fresh(hint)
    this.emitPure({ ...this.script(typeof remote === "string" ? { code: remote } : remote), as })
    return variable(as, facts)
  }

  /** Runs code in the page, whether or not its value is used. */
  evaluate(remote: Remote, facts: Facts = {}, hint = "result"): Dynamic {
    const as = this.fresh(hint)
    this.emit({ ...this.script(remote), as })
    return variable(as, facts)
  }

  /** The name or path of a variable that holds the value. */
  hold(value: Dynamic): string {
    return value.facts.path ?? `${this.compute(value.code).facts.path}`
  }

  /** The value as a string of a step. */
  text(given: Value, wanted = "A text"): string {
    const value = dataOf(given)
    if (value === undefined || !(isPrimitive(value) || value instanceof Dynamic)) return refuse(value, wanted)
    const whole = concat(value)
    if (typeof whole === "string") return escapeTemplate(whole)
    const parts = whole.facts.parts ?? [whole]
    // A brace or backslash next to a placeholder would be read as a part of it.
    if (parts.some((part, index) => index < parts.length - 1 && typeof part === "string" && /[{\\]$/.test(part)))
      return `{{${this.hold(new Dynamic(whole.code))}}}`
    return parts.map((part) => (typeof part === "string" ? escapeTemplate(part) : `{{${this.hold(part)}}}`)).join("")
  }

  /**
   * A URL, selector or body. Steps encode a placeholder for the place where it stands, and JavaScript does not, so the
   * text is joined by a script unless each part comes to the same either way.
   */
  syntax(value: Value, kind: "url" | "selector" | "body"): string {
    const whole = dataOf(value)
    if (!(whole instanceof Dynamic) || !whole.facts.parts) return this.text(whole, `A ${kind === "url" ? "URL" : kind}`)
    let before = ""
    const isSame = whole.facts.parts.every((part, index) => {
      if (typeof part === "string") before += part
      if (typeof part === "string" || part.facts.isWord || part.facts.type === "number") return true
      if (kind === "url") return index === 0 || /(id|slug)$/i.test(part.facts.path ?? "")
      const isQuoted = /["']/.test(before.replace(/"[^"]*"|'[^']*'/g, ""))
      return isQuoted || (kind === "selector" && /^text=[^>]*$/.test(before))
    })
    return isSame ? this.text(whole) : `{{${this.hold(whole)}}}`
  }

  json(value: Value): unknown {
    return fold<unknown>(value, {
      leaf: (it) => {
        if (typeof it === "string") return escapeTemplate(it)
        if (typeof it === "number" && !Number.isFinite(it)) return `{{${this.hold(new Dynamic(codeOf(it)))}}}`
        if (!(it instanceof Dynamic)) return isPrimitive(it) ? it : refuse(it, "A value")
        return (it.facts.parts?.length ?? 0) > 1 ? this.text(it) : `{{${this.hold(it)}}}`
      },
      list: (items) => items,
      record: Object.fromEntries
    })
  }

  fields(value: Value): Record<string, unknown> {
    return isRecord(value)
      ? Object.fromEntries(entriesOf(value).map(([key, it]) => [key, this.json(it)]))
      : refuse(value, "An object")
  }

  /** An object of texts, such as headers. */
  texts(value: Value): Record<string, string> | undefined {
    if (value === undefined) return undefined
    if (!isRecord(value)) return refuse(value, "An object of texts")
    const given = entriesOf(value).filter(([, it]) => it !== undefined)
    return Object.fromEntries(given.map(([key, it]) => [key, this.text(it)]))
  }

  pattern(value: Value): Pattern {
    const regex = regexIn(value)
    if (!regex) return this.text(value)
    const source = concat(regex.source)
    // Steps quote a placeholder in a regular expression, so it can stand only for text that is meant as it is.
    const parts = (typeof source === "string" ? [source] : (source.facts.parts ?? [source])).map((part) =>
      typeof part === "string" || part.facts.path || part.facts.type === "number"
        ? part
        : (part.facts.unquoted ?? refuse(part, "A regular expression"))
    )
    return { regex: this.text(concat(...parts)), flags: regex.flags.replace(/[gyd]/g, "") || undefined }
  }

  /** A number or text that steps need in advance. One that depends on the environment counts as without it. */
  fixed(value: Value): Value {
    return value instanceof Dynamic && value.facts.assumed ? value.facts.assumed.value : value
  }
}
