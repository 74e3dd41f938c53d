import type { Target } from "@vera/core/steps"

const lineBreaks: Readonly<Record<string, string>> = { "\n": "n", "\r": "r", "\u2028": "u2028", "\u2029": "u2029" }

/** A string literal. Whatever a page says stays text. */
export const quoted = (text: string, quote: string): string => {
  const special = new RegExp(`[\\\\${quote}\\n\\r\\u2028\\u2029]${quote === "`" ? "|\\$(?=\\{)" : ""}`, "g")
  return quote + text.replace(special, (sign) => `\\${lineBreaks[sign] ?? sign}`) + quote
}

/** One of Playwright's ways to make a locator, with its arguments. */
export interface Call {
  readonly method: string
  readonly value: string
  /** Of a role. */
  readonly name?: string | undefined
  readonly exact?: boolean | undefined
}

const methods = {
  role: "getByRole",
  label: "getByLabel",
  text: "getByText",
  placeholder: "getByPlaceholder",
  altText: "getByAltText",
  title: "getByTitle",
  testId: "getByTestId",
  css: "locator"
} as const

export const isGetBy = (method: string): boolean =>
  method !== "locator" && Object.values<string>(methods).includes(method)

export const takesSelector =
  /^(locator|waitForSelector|\$\$?(eval)?|(dbl)?click|tap|hover|focus|(un)?check|is[A-Z]\w+|textContent|inner(Text|HTML)|inputValue)$/

/** A locator has these methods too, which then take only the value. */
export const takesSelectorAndValue =
  /^(fill|type|press|selectOption|setInputFiles|setChecked|getAttribute|dispatchEvent)$/

/** The call for a target's own way of finding elements. */
export const callFor = (target: Target): Call | undefined => {
  const [way, method] = Object.entries(methods).find(([way]) => Reflect.get(target, way) !== undefined) ?? []
  const value: unknown = way && Reflect.get(target, way)
  const { name, exact } = target
  return method && typeof value === "string" && typeof name !== "object" ? { method, value, name, exact } : undefined
}

const attributeSelector = (name: string, value: string, quote = '"'): string =>
  `[${name}=${quote}${value.replace(new RegExp(`[\\\\${quote}]`, "g"), "\\$&")}${quote}]`

/** The same as a selector string, in the engines that every version documents. A label has none. */
export const selectorFor = (
  { method, value, name, exact }: Call,
  testIdAttribute: string,
  quote = '"'
): string | undefined => {
  if (method === "locator") return value
  if (method === "getByRole") return `role=${value}${name === undefined ? "" : attributeSelector("name", name, quote)}`
  if (method === "getByText") return `text=${exact || /^["'/]|>>/.test(value) ? JSON.stringify(value) : value}`
  const attributes: Record<string, string | undefined> = {
    getByTestId: testIdAttribute.split(",")[0]?.trim(),
    getByPlaceholder: "placeholder",
    getByAltText: "alt",
    getByTitle: "title"
  }
  const attribute = attributes[method]
  return attribute && attributeSelector(attribute, value, quote)
}

export interface Style {
  readonly quote: string
  /** What stands inside an object's braces. */
  readonly padding: string
}

export const spell = ({ method, value, name, exact }: Call, { quote, padding }: Style): string => {
  const options = [...(name === undefined ? [] : [`name: ${quoted(name, quote)}`]), ...(exact ? ["exact: true"] : [])]
  return `${method}(${quoted(value, quote)}${options.length > 0 ? `, {${padding}${options.join(", ")}${padding}}` : ""})`
}
