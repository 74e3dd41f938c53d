import { decodedLayers } from "./decodedLayers.ts"

/** A derived form that is shorter than this would match ordinary text. */
const minDerivedLength = 6
const minLineLength = 8

/** Inside a longer base64 text, such as `user:password`, a value has one of three forms, less its two ends. */
const base64Forms = (value: string) =>
  [0, 1, 2].flatMap((shift) => {
    const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(value)])
    const inner = (encoding: BufferEncoding) =>
      bytes.toString(encoding).slice(Math.ceil((shift * 4) / 3), Math.floor((bytes.length * 4) / 3))
    return [inner("base64"), inner("base64url")]
  })

/** An app shows the key of one-time codes whole or in groups of four, in either case. */
const seedForms = (value: string) => {
  const seed = value.replaceAll(" ", "")
  if (!/^([A-Z2-7]{16,}|[a-z2-7]{16,})$/.test(seed)) return []
  return [seed.toUpperCase(), seed.toLowerCase()].flatMap((it) => [it, it.replace(/.{4}(?!$)/g, "$& ")])
}

/** The ways in which a value is commonly written. Other escapings are found by decoding the text that is searched. */
export const formsOf = (value: string): ReadonlyArray<string> => {
  const bytes = Buffer.from(value)
  // A lone surrogate has no URL form, and is sent as U+FFFD.
  const sent = bytes.toString()
  const escaped = [
    value,
    encodeURIComponent(sent),
    encodeURI(sent),
    new URLSearchParams({ v: sent }).toString().slice(2),
    value.replaceAll(" ", "+"),
    JSON.stringify(value).slice(1, -1)
  ]
  const derived = [
    ...Array.from(decodedLayers(value), (layer) => layer.text),
    // Playwright names a test's folder after its title.
    value.replace(/[^\p{L}\d]+/gu, "-"),
    value.trim().replace(/\s+/g, " "),
    // CSV, SQL and YAML double a quote.
    value.replaceAll('"', '""'),
    value.replaceAll("'", "''"),
    ...seedForms(value),
    bytes.toString("latin1"),
    bytes.toString("hex"),
    ...[...new Set(escaped)].flatMap(base64Forms)
  ]
  return [
    ...new Set([
      ...escaped,
      bytes.toString("base64"),
      ...derived.filter((form) => form.length >= minDerivedLength),
      // Reporters indent each line of a message.
      ...value.split(/\r?\n/).filter((line) => line.length >= minLineLength)
    ])
  ]
}
