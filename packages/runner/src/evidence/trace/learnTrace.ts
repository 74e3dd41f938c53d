import { placeholder, type Secrets } from "@vera/catalog/inside"
import { namesPassword } from "@vera/core/plain"
import { hasProperty, isString } from "effect/Predicate"
import { looksRandom } from "../../secrets/credentials.ts"
import { type Header, learnHeaders, learnSent, learnStored, learnText, learnValue } from "../../secrets/learn.ts"
import { asText } from "../asText.ts"
import { snapshotTexts } from "./snapshotTexts.ts"
import { fieldAt, type Trace, type TraceEvent } from "./Trace.ts"

const isHeader = (it: unknown): it is Header =>
  hasProperty(it, "name") && hasProperty(it, "value") && isString(it.name) && isString(it.value)

/** The headers, or other pairs of a name and a value, at a path in an event. */
export const headersAt = (event: TraceEvent, path: string): ReadonlyArray<Header> =>
  [fieldAt(event, path)].flat().filter(isHeader)

/** The entry that holds a request's or response's body. Older traces name it by its hash. */
export const bodyEntry = (event: TraceEvent, path: string): string =>
  `${fieldAt(event, `${path}._file`) ?? `resources/${fieldAt(event, `${path}._sha1`)}`}`

const learnRandomWords = (secrets: Secrets, text: string) => {
  for (const [word] of text.matchAll(/[\w.~+-]{16,}/g)) if (looksRandom(word)) secrets.add(word)
}

/** Playwright's traces do not show what a page stored, so any token-like word that it displays or logs may be a token. */
export const learnUnexplained = ({ logs }: Trace, secrets: Secrets): void => {
  for (const event of [...logs.values()].flat()) {
    if (event.type === "console") learnRandomWords(secrets, `${event.text}`)
    for (const { text } of snapshotTexts(fieldAt(event, "snapshot.html"))) learnRandomWords(secrets, text)
  }
}

/** Teaches `secrets` the cookies, tokens and passwords that a trace of any version holds. */
export const learnTrace = ({ logs, files }: Trace, secrets: Secrets): void => {
  const events = [...logs.values()].flat()
  const bodyAt = (event: TraceEvent, path: string) => {
    const bytes = files.get(bodyEntry(event, path))
    return (bytes && asText(bytes)) ?? `${fieldAt(event, `${path}.text`) ?? ""}`
  }
  const passwordCalls = new Set(
    events.flatMap((it) => (it.type === "log" && /<input[^>]* type="password"/.test(`${it.message}`) ? it.callId : []))
  )

  for (const event of events) {
    if (event.type === "frame-snapshot") {
      const html = fieldAt(event, "snapshot.html")
      for (const { text, attributes } of snapshotTexts(html)) {
        if (attributes?.type === "password" && text.length > 3 && text !== placeholder) secrets.add(text)
        else if (attributes) learnValue(secrets, text, `${attributes.name ?? attributes.id}`)
      }
      learnText(secrets, JSON.stringify(event))
      continue
    }
    learnValue(secrets, event)
    for (const path of ["snapshot.request.headers", "snapshot.response.headers", "params.headers"])
      learnHeaders(secrets, headersAt(event, path))
    learnHeaders(secrets, headersAt(event, "options.extraHTTPHeaders"))
    for (const path of [
      "options.storageState",
      "params.storageState",
      "params.cookies",
      "result.cookies",
      "result.origins"
    ])
      learnStored(secrets, "", fieldAt(event, path))
    learnSent(secrets, JSON.stringify(fieldAt(event, "options.httpCredentials")) ?? "")
    learnSent(secrets, bodyAt(event, "snapshot.request.postData"))
    if (!/script|css|image|font/.test(`${fieldAt(event, "snapshot.response.content.mimeType")}`))
      learnValue(secrets, bodyAt(event, "snapshot.response.content"))

    const typed = fieldAt(event, "params.value") ?? fieldAt(event, "params.text")
    const isPassword = passwordCalls.has(event.callId) || namesPassword(`${fieldAt(event, "params.selector")}`)
    if (isString(typed) && isPassword) secrets.add(typed)
    // A script that logs in by writing to storage gives its token no name that could be recognised.
    const script = ["params.expression", "params.source", "params.arg.value", "result.value"].map((it) =>
      fieldAt(event, it)
    )
    learnRandomWords(secrets, JSON.stringify(script))
  }
}
