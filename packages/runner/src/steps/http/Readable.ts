import { STATUS_CODES } from "node:http"
import { keysOf, type Matcher, type ResponseCheck, valueAt } from "@vera/core/steps"
import { firstMismatch, mismatch } from "../match/matches.ts"
import { StepFailed } from "../StepFailed.ts"
import type { HttpMessage } from "../StepObserver.ts"
import type { Scope } from "../variables/Variables.ts"

export interface Message extends HttpMessage {
  readonly url: string
  readonly status?: number
  readonly durationMs?: number
  readonly method?: string
  /** What a response answers. */
  readonly request?: Readable
}

const privateHeader = /^(set-cookie|cookie|(proxy-)?authorization)$/i
const privateField = /pass(word|phrase)|secret|token/i

const decode = ({ headers, body }: HttpMessage): string => {
  const charset = /charset="?([\w-]+)/i.exec(headers["content-type"] ?? "")?.[1]
  try {
    return new TextDecoder(charset).decode(body)
  } catch {
    return new TextDecoder().decode(body)
  }
}

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g

/** `JSON.parse` rounds a 64-bit id, which then names another record. */
const quoteLongIntegers = (json: string) =>
  json.replace(stringOrNumber, (it) => (/^-?\d+$/.test(it) && !Number.isSafeInteger(Number(it)) ? `"${it}"` : it))

const holdsLongInteger = (matcher: Matcher) => /"-?\d{16,}"/.test(JSON.stringify(matcher))

/** A request or response whose body is decoded and parsed once, if anything asks. */
export class Readable {
  private readonly message: Message
  private readonly name: string
  private decoded: string | undefined
  private parsed: { readonly value: unknown } | undefined
  private exact: unknown

  /** `name` completes "The status of", such as `the response`. */
  constructor(message: Message, name: string) {
    this.message = message
    this.name = name
  }

  private get text(): string {
    this.decoded ??= decode(this.message)
    return this.decoded
  }

  private get json(): unknown {
    try {
      this.parsed ??= { value: JSON.parse(this.text) }
      return this.parsed.value
    } catch {
      throw new StepFailed("assertion", `The body of ${this.name} is not JSON.`, {
        expected: "JSON",
        seen: this.summary
      })
    }
  }

  /** With each integer that a number cannot hold as the text of its digits. */
  private get exactJson(): unknown {
    const { json, text } = this
    this.exact ??= /\d{16}/.test(text) ? JSON.parse(quoteLongIntegers(text)) : json
    return this.exact
  }

  /** A server's own words usually say why it refused. */
  get summary(): string {
    return [this.message.status, this.text || "with no body"].join(" ").trim()
  }

  check(checks: ResponseCheck & { readonly url?: Matcher | undefined }, isPrivate = false): void {
    const { message, name } = this
    const part = (what: string, matcher: Matcher | undefined, read: () => unknown, hides = false) =>
      matcher === undefined ? undefined : mismatch(`The ${what} of ${name}`, matcher, read(), "loose", hides)
    const wrongStatus = part("status", checks.status, () => message.status)
    if (wrongStatus && !isPrivate)
      throw new StepFailed("assertion", wrongStatus.message, { ...wrongStatus.facts, seen: this.summary })
    const failed =
      wrongStatus ??
      part("URL", checks.url, () => message.url) ??
      firstMismatch(checks.headers, (header, matcher) =>
        part(
          `header "${header}"`,
          matcher,
          () => valueAt(message.headers, [header.toLowerCase()]),
          privateHeader.test(header)
        )
      ) ??
      firstMismatch(checks.json, (path, matcher) => {
        const hides = isPrivate || privateField.test(keysOf(path).at(-1) ?? "")
        const json = holdsLongInteger(matcher) ? this.exactJson : this.json
        return mismatch(`The JSON at ${path} in ${name}`, matcher, valueAt(json, keysOf(path)), "json", hides)
      }) ??
      part("body", checks.text, () => this.text, isPrivate) ??
      part("duration", checks.durationMs, () => message.durationMs)
    if (failed) throw failed
  }

  /** A body that is not JSON leaves `json` out. */
  private get whole() {
    const { status, url, durationMs, headers } = this.message
    const parts = { status, statusText: STATUS_CODES[status ?? 0], url, durationMs, headers, text: this.text }
    try {
      return { ...parts, json: this.json }
    } catch {
      return parts
    }
  }

  private at(path: string): unknown {
    if (path === "$") return this.whole
    const [part = "", ...keys] = keysOf(path)
    if (part === "request") return this.message.request?.at(path.slice(part.length + 1) || "$")
    if (part === "body") return valueAt(("json" in this.whole ? this.exactJson : undefined) ?? this.text, keys)
    if (part === "headers" && keys.length > 0) return valueAt(this.message.headers, [keys.join(".").toLowerCase()])
    if (part === "json") return valueAt(this.exactJson, keys)
    return valueAt(part === "text" ? this.text : valueAt(this.message, [part]), keys)
  }

  /**
   * Checks a response and sets variables from it. Whatever can be stored is, even if a check fails, so that clean-up
   * can remove what the request made.
   */
  settle(
    step: {
      expect?: ResponseCheck | undefined
      store?: Readonly<Record<string, string>> | undefined
      secret?: boolean | undefined
    },
    scope: Scope
  ): void {
    let lacking: unknown
    for (const [variable, path] of Object.entries(step.store ?? {}))
      try {
        const value = this.at(path)
        const seen = step.secret ? undefined : this.summary
        if (value === undefined)
          throw new StepFailed("assertion", `There is no ${path} in ${this.name} to store.`, { seen })
        scope.store(variable, value, step.secret)
      } catch (error) {
        lacking ??= error
      }
    if (lacking && step.secret) scope.variables.concealWithin(this.at("body"))
    this.check(step.expect ?? {}, step.secret)
    if (lacking) throw lacking
  }
}
