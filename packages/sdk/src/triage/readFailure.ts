import { tellingAttempt } from "../report/describeFailure.ts"
import { oneLine } from "../report/printable.ts"
import type { Told } from "./marks.ts"

/** What a failure says of itself, in the same terms for a step test and a Playwright test. */
export interface Reading {
  /** How the test looked for the element that it failed on; empty if there is none. */
  readonly locator: string
  /** It found no element, or several where it needs one. */
  readonly isLost: boolean
  /** The network error of a request that the test itself made, or of a page that it opened. */
  readonly networkError: string | undefined
  /** The browser or the machine gave out. */
  readonly breakdown: string | undefined
  /** An error that no answer of the app can cause in a test's code. */
  readonly mistake: string | undefined
  /** The server's error status, where a step failed on that. */
  readonly status?: string | undefined
  readonly step?: string | undefined
}

const networkError =
  /net::ERR_(?!ABORTED)[A-Z_]+|\bE(CONNREFUSED|CONNRESET|NOTFOUND|AI_AGAIN|HOSTUNREACH)\b|socket hang up/
const breakdown = /\b(Target|[Pp]age|browser) crashed|\bE(NOSPC|MFILE|NOMEM)\b/
const mistake =
  /^(ReferenceError: .*|TypeError: (page|\(0 , _\w+\.expect\)|expect)\b.* is not a function)|Unexpected token .* while parsing (css )?selector.*|Unknown engine .*/

export const readFailure = ({ message = "", run }: Told): Reading => {
  const { failure, steps = [] } = tellingAttempt(run?.attempts) ?? {}
  // Later lines quote the page, which may show any of these words.
  const headline = failure?.message ?? message.split("\n", 1)[0] ?? ""
  const found = (pattern: RegExp) => oneLine(pattern.exec(headline)?.[0] ?? "", 160) || undefined
  const common = { networkError: found(networkError), breakdown: found(breakdown), mistake: found(mistake) }
  if (failure) {
    const seen = /^The status of/.test(headline)
      ? failure.seen
      : /answered (?:with the status )?(.*)/.exec(headline)?.[1]
    return {
      ...common,
      locator: `${steps[failure.step]?.title} ${headline}`,
      step: steps[failure.step]?.title,
      isLost: failure.kind === "target-missing" || failure.kind === "target-ambiguous",
      status: /^5\d\d\b/.exec(seen ?? "")?.[0]
    }
  }
  const locator = /(?:^Locator: +|waiting for |strict mode violation: )((?:getBy|locator\(|frameLocator\().*)/m.exec(
    message
  )
  return {
    ...common,
    locator: locator?.[1] ?? "",
    isLost: locator !== null && (/strict mode violation/.test(message) || !/resolved to (?!0 elements)/.test(message))
  }
}
