import * as ParseResult from "effect/ParseResult"
import { ApiError } from "./ApiError.ts"

const mostProblems = 10

/** Names the fields at fault. It repeats no value, since one may be a secret. */
export const invalidInput = (error: ParseResult.ParseError): ApiError => {
  const all = ParseResult.ArrayFormatter.formatErrorSync(error).map(({ path, message }) => ({
    path: path
      .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key).slice(0, 100)}`))
      .join("")
      .replace(/^\./, ""),
    message: message.replace(/, actual .*/s, "").slice(0, 300)
  }))
  // Every optional or nullable field fails once more, for not being absent.
  const telling = all.filter(({ message }) => !/^Expected (undefined|null)$/.test(message))
  const problems = (telling.length > 0 ? telling : all).slice(0, mostProblems)
  const lines = problems.map(({ path, message }) => `${path || "The input"}: ${message}`)
  return new ApiError({ code: "invalid_request", message: `${lines.join("; ")}.`, problems })
}
