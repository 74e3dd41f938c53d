import { placeholder, type Secrets } from "@vera/catalog/inside"
import type { Fingerprint } from "@vera/core"
import { pageOf } from "@vera/core/repair"
import { looksRandom } from "../secrets/credentials.ts"
import { maskPath } from "../secrets/maskPath.ts"
import { maskValue } from "../secrets/maskValue.ts"

/** The reader cuts no text that is shorter. */
const minCutLength = 100
const wordyFields = ["text", "accessibleName", "nearbyText", "alt", "testId", "id", "idXpath", "name"] as const

const textsOf = (value: unknown): Array<string> =>
  typeof value === "string" ? [value] : typeof value === "object" && value ? Object.values(value).flatMap(textsOf) : []

/** Masks each word that may be a key which nobody has named. */
export const maskKeys = (text: string): string =>
  text.replace(/[\w.~+/=%:|-]{16,}/g, (word) => (looksRandom(word) ? placeholder : word))

/** A page, as a repair records and compares it. */
export const cleanPage = (url: string, baseUrl: string | undefined, secrets: Secrets): string =>
  maskPath(pageOf(url, baseUrl), secrets)

/** Masks the secrets in what was read of an element, and any word that may be a key which nobody has named. */
export const cleanFingerprint = <Element extends Fingerprint>(element: Element, secrets: Secrets): Element => {
  const masked = secrets.isIn(textsOf(element).join("\n")) ? maskValue(secrets, element) : element
  const shown = (text: string) => {
    let kept = maskKeys(text)
    // A secret of several words is not recognised once the reader has cut it short.
    if (text.length >= minCutLength) while (kept && secrets.isOpen(kept)) kept = kept.replace(/\s*\S*$/, "")
    return kept
  }
  const { href, item } = masked
  const scrubbed = wordyFields.flatMap((key) => (masked[key] ? [[key, shown(masked[key])]] : []))
  return {
    ...masked,
    ...Object.fromEntries(scrubbed),
    ...(href && { href: maskPath(href, secrets) }),
    ...(item && { item: { ...item, text: shown(item.text), ...(item.key && { key: shown(item.key) }) } })
  }
}
