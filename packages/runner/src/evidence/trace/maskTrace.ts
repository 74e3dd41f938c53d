import { createHash } from "node:crypto"
import { placeholder, type Secrets } from "@vera/catalog/inside"
import { namesSecret } from "@vera/core/plain"
import { isRecord } from "effect/Predicate"
import { maskValue } from "../../secrets/maskValue.ts"
import { asText } from "../asText.ts"
import { secretParts } from "../secretParts.ts"
import { headersAt } from "./learnTrace.ts"
import { snapshotTexts } from "./snapshotTexts.ts"
import { fieldAt, type Trace, type TraceEvent } from "./Trace.ts"

const hash = /[\da-f]{40}/g
const jsonField = /"([\w-]{2,60})"(\s{0,4}:\s{0,4})"(?:[^"\\]|\\.){1,20000}"/g
const pictureEvents = new Set<unknown>(["screencast-frame", "screenshot", "video"])

const startOf = (bytes: Uint8Array) => Buffer.from(bytes.subarray(0, 12)).toString("latin1")
const isFont = (bytes: Uint8Array) => /^(wOF[F2]|OTTO|\0.\0\0\0)/s.test(startOf(bytes))
const isPicture = (bytes: Uint8Array) => /^(\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP|.{4}ftypavif)/s.test(startOf(bytes))

/** Masks a body or a file, and with it the JSON fields that have a secret's name, however plain their values. */
export const maskContent = (text: string, secrets: Secrets): string =>
  secrets
    .mask(text)
    .replace(jsonField, (field, name, colon) => (namesSecret(name) ? `"${name}"${colon}"${placeholder}"` : field))

/** Masks, in place, what a search of each string alone would miss. */
const maskStructure = (event: TraceEvent, secrets: Secrets) => {
  const slots = snapshotTexts(fieldAt(event, "snapshot.html"))
  const parts = secretParts(
    secrets,
    slots.map((slot) => slot.text)
  )
  for (const [index, { text, attributes, replace }] of slots.entries()) {
    const isSplit = parts.has(index) && (!secrets.isIn(text) || parts.has(index - 1) || parts.has(index + 1))
    if (isSplit || (text && attributes?.type === "password")) replace(placeholder)
  }
  for (const path of ["snapshot.request", "snapshot.response", "params"]) {
    for (const header of headersAt(event, `${path}.headers`))
      if (namesSecret(header.name) && !/cookie|^access-control/i.test(header.name))
        Object.assign(header, { value: placeholder })
    const message = fieldAt(event, path)
    if (isRecord(message) && "cookies" in message) Object.assign(message, { cookies: [] })
  }
  for (const options of [event.options, event.params, event.result])
    if (isRecord(options))
      for (const key of ["storageState", "origins", "cookies", "httpCredentials", "clientCertificates"])
        Reflect.deleteProperty(options, key)
}

/** A trace without its secrets, and without the files that cannot be searched. It uses up the trace that it is given. */
export const maskTrace = (trace: Trace, secrets: Secrets, keepsPictures: boolean): Trace => {
  const files = new Map<string, Uint8Array>()
  // An entry is named by the hash of its content, against which a password could be guessed.
  const renamed = new Map<string, string>()
  const rename = (text: string) => text.replace(hash, (it) => renamed.get(it) ?? it)
  for (const [name, bytes] of trace.files) {
    const text = asText(bytes)
    const canKeep = () =>
      (isFont(bytes) || (keepsPictures && isPicture(bytes))) && !secrets.isIn(Buffer.from(bytes).toString("latin1"))
    const safe = text === undefined ? (canKeep() ? bytes : undefined) : Buffer.from(maskContent(text, secrets))
    const old = name.match(hash)?.[0]
    if (old && (!safe || Buffer.compare(safe, bytes) !== 0))
      renamed.set(old, createHash("sha1").update(`${renamed.size}`).digest("hex"))
    if (safe) files.set(secrets.mask(rename(name)), safe)
  }

  const maskEvent = (event: TraceEvent): TraceEvent => {
    maskStructure(event, secrets)
    const line = rename(JSON.stringify(event))
    const copy: TraceEvent = JSON.parse(line)
    return secrets.isIn(line) ? { ...maskValue(secrets, copy), type: event.type } : copy
  }
  const logs = Array.from(trace.logs, ([name, events]) => {
    const kept = events.filter((event) => keepsPictures || !pictureEvents.has(event.type))
    return [name, kept.map(maskEvent)] as const
  })
  return { logs: new Map(logs), files }
}
