/** Gives the value of what stands between the braces of a placeholder. */
export type Lookup = (name: string) => unknown

/** Writes a value so that it stays a value, given the text that comes before it. */
export type Encode = (value: string, before: string, followsOnlyValues: boolean) => string

const token = /\\\{\{|\{\{([^{}]+)\}\}/g

/** The name in a text that is one placeholder and nothing else. */
export const solePlaceholder = (text: string): string | undefined => /^\{\{([^{}]+)\}\}$/.exec(text)?.[1]?.trim()

/** Makes a text stand for itself in a step. */
export const escapeTemplate = (text: string): string => text.replaceAll("{{", "\\{{")

export const asText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value))

/** Fills in a text in one pass, so that braces in a value are never read as a placeholder. */
export const expandText = (text: string, lookup: Lookup, encode: Encode = (value) => value): string => {
  if (!text.includes("{{")) return text
  let result = ""
  let end = 0
  let isAllValues = true
  for (const { 0: match, 1: name, index } of text.matchAll(token)) {
    result += text.slice(end, index)
    isAllValues &&= index === end && name !== undefined
    result += name === undefined ? "{{" : encode(asText(lookup(name.trim())), result, isAllValues)
    end = index + match.length
  }
  return result + text.slice(end)
}

/** Fills in every text and key. A text that is one placeholder takes its value's type. */
export const expandJson = (value: unknown, lookup: Lookup, encode?: Encode): unknown => {
  if (typeof value === "string") {
    const name = solePlaceholder(value)
    return name === undefined ? expandText(value, lookup, encode) : lookup(name)
  }
  if (typeof value !== "object" || value === null) return value
  if (Array.isArray(value)) return value.map((item) => expandJson(item, lookup, encode))
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [expandText(key, lookup), expandJson(item, lookup, encode)])
  )
}

export const generatedForms = ["", "email", "uuid", "number", "int"] as const
export const timeForms = ["", "ms", "seconds", "date"] as const

const named = (name: string, forms: ReadonlyArray<string>) => forms.map((form) => (form ? `${name}.${form}` : name))

/** The placeholders that every test has. A variable of the same name hides one. */
export const builtInNames: ReadonlyArray<string> = [
  ...named("unique", generatedForms),
  ...named("fresh", generatedForms),
  ...named("now", timeForms)
]

/** The secret that `secret.NAME` or `totp.NAME` reads. */
export const secretIn = (placeholder: string): { readonly name: string; readonly isTotp: boolean } | undefined => {
  const [, kind, name] = /^(secret|totp)\.(.+)$/.exec(placeholder) ?? []
  return name === undefined ? undefined : { name, isTotp: kind === "totp" }
}
