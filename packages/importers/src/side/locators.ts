import { escapeTemplate, type Matcher, type StepOf, type Target } from "@vera/core/steps"
import { variableName } from "../rules/literal.ts"

const variables = /\$\{([^{}]+)\}/g

/** Selenium's `${name}` as a placeholder. */
export const template = (text: string): string =>
  escapeTemplate(text).replace(variables, (_, path: string) => {
    const [, name = "", rest = ""] = /^([^.[]*)(.*)/s.exec(path) ?? []
    return `{{${variableName(name)}${rest}}}`
  })

const quoted = (value: string) => `"${value.replace(/\\(?!\{\{)|"/g, "\\$&")}"`

const find = (locator: string): Target | undefined => {
  const [, kind = /^\(*\.?\//.test(locator) ? "xpath" : "identifier", value = locator] =
    /^(\w+)=(.*)/s.exec(locator) ?? []
  const text = template(value)
  if (!text) return undefined
  if (kind === "id") return { css: /^[A-Za-z][\w-]*$/.test(text) ? `#${text}` : `[id=${quoted(text)}]` }
  if (kind === "name") return { css: `[name=${quoted(text)}]` }
  if (kind === "identifier") return { css: `[id=${quoted(text)}], [name=${quoted(text)}]` }
  if (kind === "css") return { css: text }
  if (kind === "xpath") return { xpath: text }
  if (kind === "link" || kind === "linkText") return { role: "link", name: text, exact: true }
  return kind === "partialLinkText" ? { role: "link", name: text } : undefined
}

/** Selenium takes the first of several matches. */
export const toTarget = (locator: string, frame: Target | undefined, isAll = false): Target | undefined => {
  const target = find(locator)
  return target && { ...target, frame, nth: isAll ? undefined : 0 }
}

/** Text is matched whole, unless an older script's prefix says otherwise. */
export const toMatcher = (expected: string): Matcher => {
  const [, kind, rest = ""] = /^(exact|regexpi?|glob):(.*)/s.exec(expected) ?? []
  if (!kind || kind === "exact") return template(kind ? rest : expected)
  if (kind !== "glob") return { regex: template(rest), flags: kind === "regexpi" ? "i" : undefined }
  const escaped = rest.replace(/[\\^$.+(){}|]/g, "\\$&")
  return { regex: `^${escaped.replaceAll("?", ".").replaceAll("*", ".*")}$`, flags: "s" }
}

export const toChoice = (option: string) => {
  const [, kind = "label", value = option] = /^(label|value|index|id)=(.*)/s.exec(option) ?? []
  if (kind === "id") return undefined
  return kind === "index" ? { index: Number(value) } : { [kind]: template(value) }
}

/** Selenium hands variables to a script as arguments, and runs it in the page. */
export const toScript = (code: string): Pick<StepOf<"script">, "action" | "code" | "args"> => {
  const args: Record<string, string> = {}
  const body = code.replace(variables, (_, path: string) => {
    const [, name = "", rest = ""] = /^([^.[]*)(.*)/s.exec(path) ?? []
    args[variableName(name)] = `{{${variableName(name)}}}`
    return `args.${variableName(name)}${rest}`
  })
  return { action: "script", code: body, args: body === code ? undefined : args }
}

const keyNames: Readonly<Record<string, string>> = {
  ...{ ESC: "Escape", BKSP: "Backspace", BACK_SPACE: "Backspace", DEL: "Delete", RETURN: "Enter", CTRL: "Control" },
  ...{ LEFT: "ArrowLeft", RIGHT: "ArrowRight", UP: "ArrowUp", DOWN: "ArrowDown", PGUP: "PageUp", PGDN: "PageDown" },
  COMMAND: "Meta"
}

/** Text and `${KEY_…}`s as steps. A modifier holds for the key after it. */
export const toKeys = (keys: string, target: Target): Array<StepOf<"type" | "press">> => {
  let held = ""
  return keys.split(/(\$\{KEY_\w+\})/).flatMap((part): Array<StepOf<"type" | "press">> => {
    const name = /^\$\{KEY_(\w+)\}$/.exec(part)?.[1]
    const key = name && (keyNames[name] ?? name.toLowerCase().replace(/(?:^|_)(.)/g, (_, it) => it.toUpperCase()))
    if (key && /^(Control|Shift|Alt|Meta)$/.test(key)) held += `${key}+`
    if (!part || held.endsWith(`${key}+`)) return []
    if (!key && !held) return [{ action: "type", target, text: template(part), append: true }]
    const pressed = (key ? [key] : [...part]).map((it) => ({ action: "press" as const, target, key: held + it }))
    held = ""
    return pressed
  })
}
