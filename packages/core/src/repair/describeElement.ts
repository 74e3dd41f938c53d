import type { Fingerprint } from "../relocate/Fingerprint.ts"

/** What a user would call an element. */
export const labelOf = ({ accessibleName, text, alt }: Fingerprint): string => accessibleName || text || alt || ""

export const quote = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text)

/** Such as `button "Pay"`. */
export const describeElement = (element: Fingerprint): string => {
  const { role, tag, testId } = element
  const label = labelOf(element)
  return [role ?? `<${tag}>`, label && quote(label), testId && `(test id ${quote(testId)})`].filter(Boolean).join(" ")
}
