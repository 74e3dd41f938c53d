import { closure, constantCase, isCredentialName } from "@vera/core/plain"
import { escapeTemplate, type Step, solePlaceholder } from "@vera/core/steps"
import type { Credential } from "../Conversion.ts"
import { everyStep } from "../code/suite/tidySteps.ts"
import { variableName } from "../rules/literal.ts"
import { fields, list, text } from "../source/loose.ts"

/** A collection's or an environment's variables. Of two with one name the later counts. */
export const declared = (values: unknown): Map<string, { readonly value: string; readonly isSecret: boolean }> =>
  new Map(
    list(values)
      .map(fields)
      .filter((it) => it.enabled !== false && !it.disabled)
      .map((it) => [text(it.key ?? it.id), { value: text(it.value), isSecret: it.type === "secret" }])
  )

const dynamic: ReadonlyArray<readonly [RegExp, string]> = [
  [/^(guid|randomUUID)$/, "{{fresh.uuid}}"],
  [/^timestamp$/, "{{now.seconds}}"],
  [/^(isoTimestamp|randomDate(Recent|Past))$/, "{{now}}"],
  [/^random(Int|Price)$/, "{{fresh.int}}"],
  [/^random(Example)?Email$/, "{{fresh.email}}"],
  [/^random(PhoneNumber|BankAccount$)/, "{{fresh.number}}"],
  [/^randomBoolean$/, "true"],
  [/^random(\w*Url|AvatarImage)$/, "https://example.com/{{fresh}}"],
  [
    /^random(\w*Name|Password|Lorem\w+|Words?|Noun|Verb|Adjective|Phrase|CatchPhrase|City|Country|Color|StreetAddress|Job\w+|Product\w*|Department)$/,
    "{{fresh}}"
  ]
]

/** Vera's name for a Postman variable. Vera gives `baseUrl` itself, and `response` holds the latest. */
export const nameOf = (name: string): string => (/^(baseUrl|response)$/.test(name) ? `_${name}` : variableName(name))

const references = /\{\{([^{}]+)\}\}/g
const maxLength = 2 ** 20

/** Postman's scopes, each of which hides those before it. `variables` is the run's own, and reads through all. */
export const scopeNames = ["globals", "collectionVariables", "environment", "iterationData", "variables"] as const
export type ScopeName = (typeof scopeNames)[number]

/** Follows a collection's variables through its requests, in their order. A name has one value, whatever its scope. */
export class Variables {
  /** What scripts have set so far, with its value where that is fixed. */
  readonly written = new Map<string, { readonly value: unknown } | undefined>()
  /** The test's defaults: what was read before any script set it. */
  readonly defaults = new Map<string, unknown>()
  /** By their names in steps, the variables that a script may find unset. */
  readonly mayBeUnset = new Map<string, "never set" | "set under a condition">()
  /** The scopes that hold each name. */
  readonly scopes = new Map<string, Set<ScopeName>>()
  /** Why a text that was filled in is not whole. */
  readonly problems: Array<string> = []
  /** How URLs start, with the origin that each start comes to. */
  readonly hosts = new Map<string, string>()
  readonly credentials: Array<Credential> = []
  /** Some request read what an earlier one set. */
  isChained = false
  private readonly own = new Set<string>()

  constructor(
    readonly given: ReadonlyMap<string, string>,
    /** The first origin that any collection of an import asks becomes the base URL. */
    private readonly place: { baseUrl: string | undefined },
    /** The names that an environment marks as secret. */
    readonly secretNames: ReadonlySet<string> = new Set()
  ) {}

  startRequest(): void {
    this.own.clear()
  }

  declare(name: string, scope: ScopeName): void {
    this.scopes.set(name, (this.scopes.get(name) ?? new Set<ScopeName>()).add(scope))
  }

  write(name: string, fixed?: { readonly value: unknown }): void {
    this.written.set(name, fixed)
    this.own.add(name)
  }

  /** Notes that a step reads a variable, and gives its name there. */
  read(name: string): string {
    const as = nameOf(name)
    if (this.written.has(name)) this.isChained ||= !this.own.has(name)
    else if (!this.defaults.has(as)) {
      const value = this.given.get(name)
      const base = this.place.baseUrl
      const secret = constantCase(name.replace(/^vault:/, ""))
      // Its own variables get their defaults first, and one that names itself finds it empty.
      this.defaults.set(as, "")
      const filled = value && this.fill(value)
      this.defaults.delete(as)
      if (filled)
        this.defaults.set(
          as,
          base && `${filled}/`.startsWith(`${base}/`) ? filled.replace(base, "{{baseUrl}}") : filled
        )
      else if (isCredentialName(name) || name.startsWith("vault:")) this.defaults.set(as, `{{secret.${secret}}}`)
      else if (value === "") this.defaults.set(as, "")
    }
    return as
  }

  /** The defaults that these steps read, directly or through another. */
  defaultsOf(steps: ReadonlyArray<Step>): Record<string, unknown> {
    const words = (value: unknown) => JSON.stringify(value ?? "").match(/\w+/g) ?? []
    const read = closure(words(steps), (name) => words(this.defaults.get(name)))
    const all = everyStep(steps)
    const sent = JSON.stringify(all.filter((it) => it.action !== "script" && !("steps" in it)))
    const checked = JSON.stringify(all.map((it) => (it.action === "if" ? it.condition : it.action === "expect" && it)))
    // Empty stands for unset, unless a check tells them apart, or the environment has to give what a step sends.
    const empty = [...this.mayBeUnset].flatMap(([name, why]) => {
      const isAsked = new RegExp(`"${name}":\\{("not":\\{)?"exists"`).test(checked)
      return isAsked || (why === "never set" && sent.includes(`{{${name}}}`)) ? [] : [[name, ""] as const]
    })
    return Object.fromEntries([...empty, ...this.defaults].filter(([name]) => read.has(name)))
  }

  /** A text that is a credential, whatever it is called. */
  credential(source: string, name: string): string {
    const value = this.given.get(solePlaceholder(source) ?? "") ?? source
    if (!value.includes("{{")) this.credentials.push({ name, value })
    return this.fill(source)
  }

  /** Postman's text as a step's. */
  fill(source: string): string {
    return source
      .split(references)
      .map((part, index) => {
        if (index % 2 === 0) return escapeTemplate(part)
        const fixed = this.written.get(part)
        if (fixed && fixed.value === undefined) this.problems.push(`The variable ${part} is read after it was unset`)
        if (!part.startsWith("$")) return `{{${this.read(part)}}}`
        const found = dynamic.find(([pattern]) => pattern.test(part.slice(1)))
        if (!found) this.problems.push(`The dynamic variable ${part} has no counterpart`)
        return found?.[1] ?? ""
      })
      .join("")
  }

  /** A URL with the variables that name its host, or hold a part of its path, written out where they are known. */
  resolve(source: string): string {
    let url = source.trim()
    for (let round = 0; round < 20 && url.length < maxLength; round++) {
      const before = url
      const hostEnd = /^(?:[^/?#]*:\/\/)?[^/?#]*/.exec(url)?.[0].length ?? 0
      url = url.replace(references, (all, name: string, at: number) => {
        const value = this.written.has(name) ? this.written.get(name)?.value : this.given.get(name)
        const isPath = typeof value === "string" && value.includes("/") && !url.slice(0, at).includes("?")
        if (!(at < hostEnd || isPath) || !value || isCredentialName(name)) return all
        return text(value)
      })
      if (url === before) break
    }
    return /^([a-z]+:\/\/|\{\{|\/)/i.test(url) ? url : `http://${url}`
  }

  /** A URL whose host nobody gave goes to the environment's base URL. */
  url(source: string): string {
    const url = this.resolve(source)
    const origin = URL.parse(/^https?:\/\/[^/?#{]+(?=[/?#]|$)/i.exec(url)?.[0] ?? "")?.origin
    this.place.baseUrl ??= origin
    if (origin) this.hosts.set(/^(?:[^/?#]*:\/\/)?[^/?#]*/.exec(source.trim())?.[0] ?? "", origin)
    const [head, name] =
      /^(?:(?:https?|\{\{\w+\}\}):\/\/)?\{\{([^{}$]+)\}\}(?::(?:\d+|\{\{\w+\}\}))?(?=$|[/?{])/.exec(url) ?? []
    if (!head || !name || this.written.has(name) || this.given.get(name)) return this.fill(url)
    this.defaults.set(nameOf(name), "{{baseUrl}}")
    return `{{${nameOf(name)}}}${this.fill(url.slice(head.length))}`
  }
}
