import { unescape as decode } from "node:querystring"
import { isCredentialName } from "@vera/core/plain"
import { escapeTemplate, type Step } from "@vera/core/steps"
import { variableName } from "../rules/literal.ts"
import { FileNames } from "../write/FileNames.ts"
import { isIdName, type Offer } from "./Exchange.ts"

/** What a request's step must keep of its response. It grows as later requests turn out to need it. */
export interface Kept {
  readonly store: Record<string, string>
  readonly after: Array<Step>
}

const minUniqueLength = 8

/** Finds where a request's values came from, so that a replay sends those of its own responses. */
export class Chain {
  private readonly offers = new Map<string, Array<{ offer: Offer; kept: Kept; variable?: string }>>()
  private readonly sent = new Set<string>()
  private readonly names = new FileNames()

  offer(offers: ReadonlyArray<Offer>, kept: Kept): void {
    for (const offer of offers) {
      // What the user sent first is an echo, and the first response to give a value is its source.
      const known = this.offers.get(offer.value) ?? []
      const isUnique = offer.value.length >= minUniqueLength
      if (isUnique && (this.sent.has(offer.value) || known.length > 0)) continue
      if (known.length < 20) this.offers.set(offer.value, [...known, { offer, kept }])
    }
  }

  /** The placeholder for a value that an earlier response gave. `about` is its name, or the path segment before it. */
  find(value: string, about: string, isSegment = false): string | undefined {
    const noun = about.replace(/([_-]id|Id|ID|ies|e?s)$/, "").toLowerCase()
    // A short id such as 7 names many things, so it must be of the same thing.
    const fits = ({ name, about }: Offer) =>
      value.length >= minUniqueLength || (noun.length > 1 && isIdName(name) && `${about}`.toLowerCase().includes(noun))
    const isEligible = value.length >= minUniqueLength || isSegment || isIdName(about)
    const found = isEligible ? this.offers.get(value)?.find(({ offer }) => fits(offer)) : undefined
    if (!found) return void this.sent.add(value)
    const { offer, kept } = found
    if (!found.variable) {
      const stem = variableName(offer.name)
      const as = this.names.claim(stem, (count) => `${stem}${count}`)
      const { from } = offer
      const secret = isCredentialName(offer.name) || undefined
      if (typeof from === "string") kept.store[as] = from
      else if ("cookie" in from)
        kept.after.push({ action: "store", as, from: "cookie", name: from.cookie, secret: true })
      else {
        kept.store[as] = from.from
        kept.after.push({ action: "store", as, from: "variable", name: as, regex: from.regex, secret })
      }
      found.variable = as
    }
    return `{{${found.variable}}}`
  }

  text(value: string, name: string): string {
    const [, scheme, token] = /^(\w+ )(\S+)$/.exec(value) ?? []
    const inScheme = token && /authorization/i.test(name) && this.find(token, name)
    return inScheme ? scheme + inScheme : (this.find(value, name) ?? escapeTemplate(value))
  }

  json(value: unknown, name = ""): unknown {
    if (typeof value === "string") return this.text(value, name)
    if (typeof value === "number") return (isIdName(name) && this.find(`${value}`, name)) || value
    if (typeof value !== "object" || value === null) return value
    if (Array.isArray(value)) return value.map((item) => this.json(item, name.replace(/s$/, "")))
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [escapeTemplate(key), this.json(part, key)]))
  }

  url({ protocol, username, password, host, pathname, search }: URL): string {
    const path = pathname.split("/").map((part, at, all) => this.find(decode(part), all[at - 1] ?? "", true) ?? part)
    const query = escapeTemplate(search).replace(
      /([^?&=]+)=([^&]+)/g,
      (all, name, value) => `${name}=${this.find(decode(value), decode(name)) ?? all.slice(name.length + 1)}`
    )
    return `${protocol}//${username && `${username}:${password}@`}${host}${path.join("/")}${query}`
  }
}
