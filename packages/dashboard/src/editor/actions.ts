import { Step } from "@vera/core/steps"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"
import { capital } from "../ui/format.ts"

/** A step or a test as it is being typed, which need not be valid. */
export type Draft = Readonly<Record<string, unknown>>
export const isDraft = (value: unknown): value is Draft =>
  typeof value === "object" && value !== null && !Array.isArray(value)

export interface StepField {
  readonly name: string
  readonly label: string
  readonly description: string | undefined
  readonly isRequired: boolean
  /** `json` is anything else. `mixed` is text, or JSON for more. */
  readonly kind: "target" | "steps" | "text" | "choice" | "mixed" | "json"
  /** Of a `choice`. */
  readonly choices: ReadonlyArray<AST.LiteralValue>
}

const membersOf = (ast: AST.AST): ReadonlyArray<AST.AST> =>
  AST.isUnion(ast) ? ast.types.flatMap(membersOf) : AST.isUndefinedKeyword(ast) ? [] : [ast]

/** Such as `Timeout ms` for `timeoutMs`. */
export const labelOf = (name: string) =>
  /^(url|css|json)$/.test(name) ? name.toUpperCase() : capital(name.replace(/[A-Z]/g, (it) => ` ${it.toLowerCase()}`))

const fieldOf = (property: AST.PropertySignature): StepField => {
  const [name, members] = [String(property.name), membersOf(property.type)]
  const choices = members.flatMap(
    (it): Array<AST.LiteralValue> => (AST.isLiteral(it) ? [it.literal] : AST.isBooleanKeyword(it) ? [true, false] : [])
  )
  const kindOf = (): StepField["kind"] => {
    if (name === "steps" || name === "else") return "steps"
    if (members.some((it) => Option.getOrUndefined(AST.getIdentifierAnnotation(it)) === "Target")) return "target"
    if (members.every((it) => AST.isLiteral(it) || AST.isBooleanKeyword(it))) return "choice"
    if (members.every(AST.isStringKeyword)) return "text"
    return members.some(AST.isStringKeyword) && !/^(count|times|x|y)$/.test(name) ? "mixed" : "json"
  }
  const description = Option.getOrUndefined(AST.getDescriptionAnnotation(property))
  return { name, label: labelOf(name), description, isRequired: !property.isOptional, kind: kindOf(), choices }
}

/** The form of each action is read from the step language's schema, so a new action needs nothing here. */
export const actions = new Map(
  membersOf(Schema.typeSchema(Step).ast)
    .filter(AST.isTypeLiteral)
    .map((ast) => {
      const [action, ...fields] = ast.propertySignatures.map(fieldOf)
      return [
        String(action?.choices[0]),
        { description: Option.getOrUndefined(AST.getDescriptionAnnotation(ast)), fields }
      ] as const
    })
)

/** Optional fields that nearly every such step has. */
const usual: Record<string, Draft> = {
  expect: { target: { text: "" }, visible: true },
  store: { target: { testId: "" } },
  wait: { ms: 500 },
  repeat: { times: 2 }
}

export const blankOf = ({ kind, choices, name }: StepField): unknown =>
  ({
    target: { role: "button" },
    steps: [],
    text: name === "url" ? "/" : "",
    mixed: "",
    choice: choices[0],
    json: undefined
  })[kind]

/** A step of this action, with whichever fields of `old` it also has. */
export const newStep = (action: string, old: Draft = {}): Draft => {
  const fields = actions.get(action)?.fields ?? []
  const entries = fields.flatMap((field) => {
    const value = old[field.name] ?? usual[action]?.[field.name] ?? (field.isRequired ? blankOf(field) : undefined)
    return value === undefined ? [] : [[field.name, value]]
  })
  return { action, ...Object.fromEntries(entries) }
}

/** Undefined takes the field away. */
export const withField = (draft: Draft, name: string, value: unknown): Draft =>
  Object.fromEntries(Object.entries({ ...draft, [name]: value }).filter(([, it]) => it !== undefined))
