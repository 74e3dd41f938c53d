import { append, constantCase } from "@vera/core/plain"
import { escapeTemplate } from "@vera/core/steps"
import { isDistinctive } from "./credentials.ts"
import { hasPlaceholder } from "./literal.ts"

export interface FoundSecret {
  readonly name: string
  /** The file in which it was first met. */
  readonly source: string
  readonly value: string
}

const startLength = 6

/** Gives each credential one name, and knows it again. */
export class SecretNames {
  readonly found = new Map<string, FoundSecret>()
  private readonly taken: Set<string>
  private readonly counts = new Map<string, number>()
  /** By their first characters, so that a search costs the same however many there are. */
  private readonly forms = new Map<string, Array<{ readonly form: string; readonly name: string }>>()

  constructor(taken: Iterable<string>) {
    this.taken = new Set(taken)
  }

  /** The placeholder for a step's string. An empty one, or one that is made of variables, stays as it is. */
  hide(text: string, hint: string, source: string): string {
    if (!text.trim() || hasPlaceholder(text)) return text
    const value = text.replaceAll("\\{{", "{{")
    const known = this.found.get(value)
    if (known) return `{{secret.${known.name}}}`

    // Every shell sets PWD.
    const stem = constantCase(hint).replace(/^(X_)?(PWD$)?/, (_, __, pwd) => (pwd ? "PASSWORD" : ""))
    const base = /^[A-Z]/.test(stem) ? stem.slice(0, 60) : "SECRET"
    let count = this.counts.get(base) ?? 1
    while (this.taken.has(count > 1 ? `${base}_${count}` : base)) count++
    const name = count > 1 ? `${base}_${count}` : base
    this.counts.set(base, count)
    this.taken.add(name)
    this.found.set(value, { name, source, value })
    if (isDistinctive(value)) {
      const query = new URLSearchParams({ v: value }).toString().slice(2)
      const json = JSON.stringify(value).slice(1, -1)
      for (const form of new Set([value, escapeTemplate(value), query, query.replaceAll("+", "%20"), json])) {
        const start = form.slice(0, startLength)
        append(this.forms, start, { form, name })
      }
    }
    return `{{secret.${name}}}`
  }

  /** Replaces the distinctive credentials in a text, wherever they stand outside a placeholder. */
  replaceIn(text: string, replacement = (name: string) => `{{secret.${name}}}`): string {
    if (this.forms.size === 0) return text
    let result = ""
    let from = 0
    for (let at = 0; at + startLength <= text.length; at++) {
      const placeholder = text.startsWith("{{", at) && /^\{\{[\w.[\]]+\}\}/.exec(text.slice(at, at + 200))
      if (placeholder && text[at - 1] !== "\\") at += placeholder[0].length - 1
      const [match] = (this.forms.get(text.slice(at, at + startLength)) ?? [])
        .filter(({ form }) => text.startsWith(form, at))
        .sort((a, b) => b.form.length - a.form.length)
      if (!match) continue
      result += text.slice(from, at) + replacement(match.name)
      from = at + match.form.length
      at = from - 1
    }
    return result + text.slice(from)
  }
}
