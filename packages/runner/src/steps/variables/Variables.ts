import { VeraError } from "@vera/core"
import { asText, expandJson, givenVariables, keysOf, type StepGroup, secretIn, valueAt } from "@vera/core/steps"
import { mayBeCredential } from "../../secrets/credentials.ts"
import { StepFailed } from "../StepFailed.ts"
import type { StepSetting } from "../StepSetting.ts"
import { makeGenerated } from "./generated.ts"
import type { OneTimeCodes } from "./totp.ts"

/** A value, and whether a secret went into it. */
export interface Held {
  readonly value: unknown
  readonly isSecret: boolean
}

/** A shorter value turns up in ordinary text by chance, so finding it there says nothing. */
const minTellingLength = 6
const maxGuessedWords = 1_000
const maxGuessedLength = 20_000

const textsIn = (value: unknown): ReadonlyArray<string> => {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(textsIn)
  return typeof value === "string" || typeof value === "number" ? [String(value)] : []
}

/** The variables and secrets of one attempt. */
export class Variables {
  readonly byName = new Map<string, Held>()
  readonly codes = new Map<string, OneTimeCodes>()
  readonly generate = makeGenerated()
  /** The names that steps have set. */
  readonly written = new Set<string>()
  private readonly secretTexts = new Set<string>()
  private readonly setting: StepSetting

  constructor(setting: StepSetting) {
    this.setting = setting
    for (const value of Object.values(setting.secrets)) this.secretTexts.add(value.trim())
    for (const [name, value] of Object.entries(givenVariables(setting.environment, setting.variables)))
      this.byName.set(name, this.hold(value, setting.environment.secrets?.includes(name)))
  }

  /** A page or a response can hand a secret back, so a value is also judged by what it holds. */
  hold(value: unknown, isSecret = false): Held {
    const holds = (text: string) =>
      [...this.secretTexts].some((secret) => secret.length >= minTellingLength && text.includes(secret))
    return { value, isSecret: isSecret || (this.secretTexts.size > 0 && textsIn(value).some(holds)) }
  }

  /** Makes a value a secret from now on. */
  conceal(value: unknown): void {
    const isWhole = typeof value !== "object"
    for (const text of textsIn(value).filter(({ length }) => isWhole || length >= minTellingLength)) {
      this.secretTexts.add(text)
      this.setting.redactor.add(text)
    }
  }

  /** For a value in which a step failed to find its secret: any word of it that is not a plain one may be that. */
  concealWithin(value: unknown): void {
    const words = textsIn(value).flatMap((text) => text.match(/[^\s"'<>]+/g) ?? [])
    for (const word of words.filter(mayBeCredential).slice(0, maxGuessedWords))
      if (word.length <= maxGuessedLength) this.setting.redactor.add(word)
  }

  /** Keeps a password that the test spells out from traces and messages. */
  notePassword(password: string): void {
    this.setting.redactor.add(password)
  }

  secret(name: string, isTotp: boolean): string {
    const value = isTotp ? this.codes.get(name)?.code() : valueAt(this.setting.secrets, [name])
    if (typeof value !== "string")
      throw new VeraError({ code: "secret_missing", message: `The secret "${name}" has no value.` })
    this.conceal(value)
    return value
  }

  /** What steps have set, less whatever holds a secret. */
  get values(): Record<string, unknown> {
    const isPublic = ({ value, isSecret }: Held) => !isSecret && !this.setting.redactor.isIn(asText(value ?? null))
    const entries = [...this.byName].filter(([name, held]) => this.written.has(name) && isPublic(held))
    return Object.fromEntries(entries.map(([name, { value }]) => [name, value]))
  }
}

/** The variables as one step sees them: its group's parameters, then the test's. */
export class Scope {
  readonly variables: Variables
  private readonly params = new Map<string, Held>()

  constructor(variables: Variables) {
    this.variables = variables
  }

  /** A name may itself hold dots, so it is tried whole before it is read as a path. */
  find(path: string): Held | undefined {
    const named = (name: string) => this.params.get(name) ?? this.variables.byName.get(name)
    const whole = named(path)
    if (whole) return whole
    const [name = "", ...keys] = keysOf(path)
    const held = named(name)
    const value = held ? valueAt(held.value, keys) : this.variables.generate(path)
    return value === undefined ? undefined : { value, isSecret: held?.isSecret ?? false }
  }

  /** With `mayBeUnset`, a variable that a script left undefined is read as that. */
  read(placeholder: string, mayBeUnset = false): Held {
    const secret = secretIn(placeholder)
    if (secret) return { value: this.variables.secret(secret.name, secret.isTotp), isSecret: true }
    const held = this.find(placeholder)
    if (!held || (held.value === undefined && !mayBeUnset))
      throw new StepFailed("other", `{{${placeholder}}} has no value at this point.`)
    return held
  }

  expand(template: unknown): Held {
    let isSecret = false
    const value = expandJson(template, (name) => {
      const held = this.read(name, template === `{{${name}}}`)
      isSecret ||= held.isSecret
      return held.value
    })
    return { value, isSecret }
  }

  /** Sets the parameter of that name if there is one, and else a variable of the test. */
  set(name: string, { value, isSecret }: Held): void {
    const isParam = this.params.has(name)
    if (!isParam) this.variables.written.add(name)
    ;(isParam ? this.params : this.variables.byName).set(name, this.variables.hold(value, isSecret))
  }

  /** Sets a variable to something that a step has read. With `isSecret`, that is masked from now on. */
  store(name: string, value: unknown, isSecret = false): void {
    if (isSecret) this.variables.conceal(value)
    this.set(name, { value, isSecret })
  }

  /** The scope of a group's steps. Arguments are filled in here, and defaults there. */
  enter(group: StepGroup, args: Readonly<Record<string, unknown>> = {}): Scope {
    const inner = new Scope(this.variables)
    for (const [name, value] of Object.entries(args)) inner.params.set(name, this.expand(value))
    for (const [name, value] of Object.entries(group.params ?? {}))
      if (!inner.params.has(name)) inner.params.set(name, inner.expand(value))
    return inner
  }
}
