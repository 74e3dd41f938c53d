import { readFileSync, statSync } from "node:fs"
import { extname } from "node:path"
import { placeholder, type Secrets } from "@vera/catalog/inside"
import type { Artifact } from "@vera/core/steps"
import * as Option from "effect/Option"
import { maskHeaderLines } from "../secrets/headerLines.ts"
import { learnValue } from "../secrets/learn.ts"
import { artifactWriter } from "./artifactWriter.ts"
import { asText } from "./asText.ts"
import { secretParts } from "./secretParts.ts"
import { bodyEntry, learnTrace, learnUnexplained } from "./trace/learnTrace.ts"
import { maskContent, maskTrace } from "./trace/maskTrace.ts"
import { snapshotTexts } from "./trace/snapshotTexts.ts"
import { fieldAt, maxTraceBytes, readTrace, type Trace, writeTrace } from "./trace/Trace.ts"

/** An attachment of one attempt of a Playwright test, in a file or in memory. */
export interface SpecAttachment {
  readonly name: string
  readonly contentType: string
  readonly path?: string | undefined
  readonly base64?: string | undefined
}

export interface Shared {
  readonly artifacts: ReadonlyArray<Artifact>
  /** The names of the attachments that could not be redacted. */
  readonly withheld: ReadonlyArray<string>
}

/** In Playwright's snapshots of a page, which print a password as they print any other value. */
const fieldValue =
  /^(\s*- '?(?:textbox|searchbox)\b(?: "(?:[^"\\\n]|\\.)*")?(?: \[[^\]\n]*\])*'?:)(?: .+|((?:\n\s+- \/placeholder:.*)?\n\s+- text:) .+)$/gm

const read = Option.liftThrowable(({ path, base64 = "" }: SpecAttachment) => {
  if (path === undefined) return Buffer.from(base64, "base64")
  if (statSync(path).size > maxTraceBytes) throw new Error("The attachment is too large.")
  return readFileSync(path)
})

/**
 * Whether a trace shows that no secret came near the screen: it has snapshots, and secrets only in the headers of its
 * requests. Playwright's pictures have no masks, and nothing says where in them a text stands.
 */
const hasCleanScreen = ({ logs, files }: Trace, secrets: Secrets) => {
  const events = [...logs.values()].flat()
  const holdsSecret = (value: unknown) => secrets.isIn(JSON.stringify(value) ?? "")
  return (
    events.some((event) => event.type === "frame-snapshot") &&
    events.every((event) => {
      if (event.type === "context-options") return !holdsSecret(fieldAt(event, "options.storageState.origins"))
      if (event.type === "resource-snapshot") {
        const body = files.get(bodyEntry(event, "snapshot.response.content"))
        return !holdsSecret([fieldAt(event, "snapshot.request.url"), body && asText(body)])
      }
      const texts = snapshotTexts(fieldAt(event, "snapshot.html")).map((slot) => slot.text)
      return !holdsSecret(event) && secretParts(secrets, texts).size === 0
    })
  )
}

/**
 * Writes redacted copies of the attachments of one attempt of a Playwright test into `folder`, and teaches `redactor`
 * the secrets in them. Pictures and videos are copied only if the attempt's trace shows that they hold no secret.
 */
export const shareArtifacts = (
  attachments: ReadonlyArray<SpecAttachment>,
  { redactor, folder }: { readonly redactor: Secrets; readonly folder: string }
): Shared => {
  const contents = attachments.map((attachment) => {
    const bytes = Option.getOrUndefined(read(attachment))
    const isZip = attachment.contentType === "application/zip"
    const trace = bytes && isZip ? Option.getOrUndefined(Option.liftThrowable(readTrace)(bytes)) : undefined
    const text = bytes && asText(bytes)
    if (trace) for (const learn of [learnTrace, learnUnexplained]) learn(trace, redactor)
    learnValue(redactor, text, attachment.name)
    return { ...attachment, bytes, trace, text }
  })
  const traces = contents.flatMap(({ trace }) => trace ?? [])
  const keepsPictures = traces.length > 0 && traces.every((trace) => hasCleanScreen(trace, redactor))

  const { write, artifacts } = artifactWriter(folder, redactor)
  const withheld: Array<string> = []
  const maskFields = (text: string) => text.replace(fieldValue, `$1$2 ${placeholder}`)
  for (const { bytes, trace, text, contentType, path = "", ...rest } of contents) {
    const name = extname(rest.name) ? rest.name : rest.name + extname(path)
    const kind = contentType.startsWith("video/") ? "video" : contentType.startsWith("image/") && "screenshot"
    if (trace) write({ kind: "trace", name, contentType }, writeTrace(maskTrace(trace, redactor, keepsPictures)))
    else if (text !== undefined)
      write(
        { kind: "attachment", name, contentType },
        Buffer.from(maskFields(maskContent(maskHeaderLines(text), redactor)))
      )
    // Only what Playwright itself took of the page is vouched for by the trace.
    else if (bytes && kind && keepsPictures && rest.name === kind) write({ kind, name, contentType }, bytes)
    else withheld.push(redactor.mask(name))
  }
  return { artifacts, withheld }
}
