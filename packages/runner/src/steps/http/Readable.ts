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

/** A request or response whose body is decoded and parsed once, if anything asks. */
export class Readable {
  private readonly message: Message
  private readonly name: string
  private decoded: string | undefined
  private parsed: { readonly value: unknown } | undefined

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
        return mismatch(`The JSON at ${path} in ${name}`, matcher, valueAt(this.json, keysOf(path)), "json", hides)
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
    if (part === "body") return valueAt(valueAt(this.whole, ["json"]) ?? this.text, keys)
    if (part === "headers" && keys.length > 0) return valueAt(this.message.headers, [keys.join(".").toLowerCase()])
    return valueAt(part === "json" || part === "text" ? this[part] : valueAt(this.message, [part]), keys)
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
