import type { Secrets } from "@vera/catalog/inside"
import type { Symptoms } from "@vera/core"
import type { Facts } from "../channel/Facts.ts"
import { bareUrl } from "../inside/traffic.ts"
import { learnText } from "../secrets/learn.ts"
import { maskUrl } from "../secrets/maskPath.ts"

const mostKept = 20
const longestRead = 20_000
const longestError = 200

export const symptomsOf = (facts: Facts, secrets: Secrets): Symptoms => {
  const errors = [...facts.get("threw")].slice(-mostKept).map((error) => error.slice(0, longestRead))
  for (const error of errors) learnText(secrets, error)
  const clean = (url: string) => maskUrl(bareUrl(url), secrets)
  // Masking comes first: no redactor knows a secret that was cut short.
  const maskError = (error: string) =>
    secrets
      .mask(error)
      .replace(/\bhttps?:\/\/[^\s"')]+/g, clean)
      .replace(/\s+/g, " ")
      .slice(0, longestError)
  return {
    pageErrors: errors.map(maskError),
    failedRequests: [...facts.get("refused")].slice(-mostKept).map((fact) => {
      const [method = "", url = "", ...outcome] = fact.split(" ")
      return { method, url: clean(url), outcome: outcome.join(" ") }
    })
  }
}
