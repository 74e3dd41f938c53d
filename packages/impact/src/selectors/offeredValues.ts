import { decodeHTML } from "entities/decode"
import { lineFinder } from "./lineFinder.ts"
import type { Offered } from "./lostSelectors.ts"

export type { Offered }

const literal = /(?<!\\)"(?:\\.|[^"\\\n])*"|(?<!\p{L}{2}|\\)'(?:\\.|[^'\\\n])*'|(?<!\\)`(?:\\.|[^`\\])*`/gu
// A name and its value: an attribute, a prop, an object's key or a keyword argument.
const assignment = new RegExp(
  `(?<![\\w:@.-])(v-bind:|:|\\[(?:attr\\.)?)?([a-zA-Z][\\w-]*)["'\\]]?\\s*[=:]\\s*f?("[^"]*"|${literal.source}|\\{(?:[^{}]|\\{(?:[^{}]|\\{[^{}]*\\})*\\})*\\})`,
  "gu"
)
const interpolation = /\$\{(?:[^{}]|\{[^{}]*\})*\}|\{\{[^{}]*\}\}|\{%[^%]*%\}|<%[^%]*%>|<\?[^?]*\?>|#?\{[^{}]*\}/g
const unseen =
  /<!--(?:(?!<!--).)*?-->|\{#\s(?:(?!\{#).)*?#\}|(?<=^|[\s{])\/\*(?:(?!\s\/\*).)*?\*\/|<style\b(?:(?!<style).)*?<\/style>|(?<=^|[\s;])\/\/ [^\n]*|^[ \t]*(import |console\.|logger\.)[^\n]*/gms

const plainName = (name: string) => name.toLowerCase().replace(/^data-?|[-_]/g, "")
const tidy = (text: string) => decodeHTML(text).replace(/\s+/g, " ").trim()
const unquote = (quoted: string) =>
  quoted
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, code: string | undefined, other: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : /[nrt]/.test(other) ? " " : other
    )

const kindOf = (name: string, testIds: string[]): Offered["kind"] | undefined => {
  if (name.endsWith("testid") || testIds.includes(name)) return "test-id"
  if (name === "id") return "id"
  if (name === "class" || name.endsWith("classname")) return "class"
  if (name === "path") return "route"
  return /^(alt|title)$|(label|placeholder)$/.test(name) ? "label" : undefined
}

/**
 * What app source of any kind may put on a page. It reads by pattern, so it never throws.
 * The result holds the file's strings as they are: do not store it, and show only values that a test also names.
 */
export const offeredValues = (path: string, text: string, testIdAttributes: string[]): Offered[] => {
  const isYaml = /\.ya?ml$/.test(path)
  const isTranslation = isYaml || /\.(json5?|arb|po|properties)$/.test(path)
  const blank = (found: string) => found.replace(/[^\n]/g, " ")
  const source = (isTranslation ? text : text.replace(unseen, blank)).replace(
    /\.(py|rb|ya?ml|po|properties)$/.test(path) ? /^[ \t]*#.*/gm : /^$/,
    blank
  )
  const lineOf = lineFinder(source)
  const testIds = testIdAttributes.map(plainName)
  const offered: Offered[] = []

  const offer = (kind: Offered["kind"], written: string, offset: number): void => {
    const add = (value: string, isPrefix = false) => {
      if (value) offered.push({ kind, value, ...(isPrefix && { isPrefix }), path, line: lineOf(offset) })
    }
    const marked = written.replace(interpolation, "\0")
    if (kind === "route")
      add(
        marked
          .replace(/^[\0^]|[?#$].*/g, "")
          .replaceAll("\0", ":value")
          .replace(/^\/?/, "/")
      )
    else if (kind === "text" || kind === "label")
      for (const part of marked.split("\0")) add(/\p{L}/u.test(part) ? tidy(part) : "")
    else {
      for (const word of kind === "class" ? marked.split(/\s+/) : [marked]) {
        const [start = "", ...more] = word.split("\0")
        // A class that ends at an interpolation is whole unless it ends in a joiner.
        add(start, more.length > 0 && (kind !== "class" || /[-_]$/.test(start)))
      }
    }
  }
  const offerExpression = (kind: Offered["kind"], code: string, offset: number): void => {
    for (const { 0: quoted, index } of code.matchAll(literal)) {
      const isCompared = /[=!]=\s*$/.test(code.slice(Math.max(0, index - 8), index))
      const goesOn = /^\s*\+/.test(code.slice(index + quoted.length, index + quoted.length + 8))
      if (!isCompared) offer(kind, unquote(quoted) + (goesOn ? "{}" : ""), offset + index)
      if (kind === "class" && quoted.startsWith("`")) offerExpression(kind, quoted.slice(1, -1), offset + index + 1)
    }
  }

  const taken = new Set<number>()
  const readAssignments = (code: string, start: number): void => {
    for (const { 0: whole, 1: binding, 2: name = "", 3: value = "", index } of code.matchAll(assignment)) {
      const offset = start + index + whole.length - value.length
      const kind = kindOf(plainName(name), testIds)
      const isCode = binding !== undefined || value.startsWith("{")
      if (kind && isCode) offerExpression(kind, value.slice(1, -1), offset + 1)
      else if (kind) offer(kind, unquote(value), offset)
      if (kind === "class" && isCode)
        for (const key of value.matchAll(/[{,]\s*([a-z]\w*)\s*:/gi)) offer(kind, key[1] ?? "", offset)
      if (kind && kind !== "label") for (let at = 0; at < value.length; at++) taken.add(offset + at)
      else if (isCode) readAssignments(value.slice(1, -1), offset + 1)
    }
  }
  const readLiterals = (code: string, start: number): void => {
    for (const { 0: quoted, index } of code.matchAll(literal)) {
      const offset = start + index
      const value = unquote(quoted)
      const lead = code.slice(Math.max(0, index - 24), index)
      const isKey = isTranslation && /^\s*:/.test(code.slice(index + quoted.length, index + quoted.length + 4))
      if (taken.has(offset) || isKey) continue
      const isRoute =
        /(\.(get|post|put|patch|delete|all|route)|\b(re_)?path)\(\s*r?$/.test(lead) &&
        (value.startsWith("/") || /path\(/.test(lead))
      // Names and keys are written as one lower-case word; wording is not.
      const isWording = isTranslation || !/^[a-z\d_$./#@:-][\w$./#@:{}-]*$/.test(value)
      offer(isRoute ? "route" : isWording ? "text" : "string", value, offset)
      if (!isTranslation && /^"[^']*'|^`/.test(quoted)) readLiterals(quoted.slice(1, -1), offset + 1)
    }
  }

  if (!isTranslation) readAssignments(source, 0)
  readLiterals(source, 0)
  if (isYaml || path.endsWith(".properties")) {
    for (const { 1: value = "", index } of source.matchAll(/^[ \t]*(?:- )?(?:[\w.'"-]+[ \t]*[:=][ \t]*)?(.*)/gm)) {
      if (!/^["']/.test(value)) offer("text", value, index)
    }
  } else if (!isTranslation && !/\.(py|rb|[cm]?ts)$/.test(path)) {
    // Between tags and interpolations, anything that does not look like code.
    for (const { 1: value = "", index } of source.matchAll(/(?<=(?<![=-])>|\})([^<>{}]+)(?=[<{])/g)) {
      const isCode = /=|&&|\|\||\w\(|[);]\s*\n|^\s*[),;.]|^\s*(else|catch|finally|try)\b/.test(decodeHTML(value))
      if (!isCode) offer("text", value, index + value.length - value.trimStart().length)
    }
  }
  return offered
}
