import { unescape as decode } from "node:querystring"
import { escapeTemplate } from "@vera/core/steps"
import { type Body, exactJson, type Multipart } from "../request/requestBody.ts"
import { byName, type Fields, fields, list, text } from "../source/loose.ts"
import type { Chain } from "./Chain.ts"

const maxBodyLength = 2 ** 20

const partsIn = (body: string): Array<Fields> =>
  body
    .split(body.slice(0, body.search(/\r?\n/)))
    .slice(1, -1)
    .map((part) => {
      const [, head = "", value = ""] = /^(.*?)\r?\n\r?\n(.*?)(\r?\n)?$/s.exec(part) ?? []
      const said = (pattern: RegExp) => pattern.exec(head)?.[1]
      const contentType = said(/content-type: *(.+)/i)
      return { name: said(/\bname="([^"]*)"/), fileName: said(/filename="([^"]*)"/), contentType, value }
    })

const toPart = (part: Fields, chain: Chain): Multipart[string] | undefined => {
  const value = text(part.value)
  if (!part.fileName) return chain.text(value, text(part.name))
  if (!value || value === "(binary)") return undefined
  const [, type, base64] = /^data:([^;,]*);base64,(.*)/s.exec(value) ?? []
  const content = base64 === undefined ? { text: escapeTemplate(value) } : { base64 }
  return {
    file: { name: escapeTemplate(text(part.fileName)), contentType: text(part.contentType) || type, ...content }
  }
}

/**
 * The body of a recorded request, or why it cannot be sent again.
 * @param wasSent The request's headers say that it had a body, which browsers leave out of a HAR if it is large.
 */
export const recordedBody = (postData: Fields, contentType: string, wasSent: boolean, chain: Chain): Body | string => {
  const body = text(postData.text)
  const params = list(postData.params).map(fields)
  if (!body && params.length === 0) return wasSent ? "Its body was not recorded" : {}
  if (body.length + text(params).length > maxBodyLength * 2) return "Its body is larger than 1 MB"
  if (/multipart\/form-data/i.test(contentType)) {
    const parts = (params.length > 0 ? params : partsIn(body)).map((it) => [text(it.name), toPart(it, chain)] as const)
    const whole = parts.flatMap(([name, part]) => (part === undefined ? [] : [[name, part] as const]))
    if (parts.length === 0 || whole.length < parts.length) return "The content of its upload was not recorded"
    const multipart = Object.fromEntries(whole)
    return Object.keys(multipart).length < parts.length ? "Its multipart body repeats a name" : { multipart }
  }
  if (/x-www-form-urlencoded/i.test(contentType) ? !/^[[{<]/.test(body) : !body) {
    const pairs = body
      ? [...new URLSearchParams(body)]
      : params.map((it) => [decode(text(it.name)), decode(text(it.value))] as const)
    return { form: byName(pairs.map(([name, value]) => [escapeTemplate(name), chain.text(value, name)])) }
  }
  if (postData.encoding === "base64" || /[\0\uFFFD]/.test(body)) return "Its body is binary"
  const json = /^\s*[[{]/.test(body) ? exactJson(body) : undefined
  if (json !== undefined) return { json: chain.json(json) }
  return { body: escapeTemplate(body).replace(/[\w.~-]{8,}/g, (word) => chain.find(word, "") ?? word) }
}
