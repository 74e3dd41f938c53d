import { basename } from "node:path"
import { repositoryPath } from "@vera/catalog"
import type { Converter, Loss } from "../Conversion.ts"
import { timeoutFor } from "../request/requestBody.ts"
import { convertEach } from "../source/convertEach.ts"
import { text } from "../source/loose.ts"
import { SourceError } from "../source/SourceError.ts"
import { type Exchange, toExchange } from "./Exchange.ts"
import { firstParty, whyNoise } from "./noise.ts"
import { readEntries } from "./readEntries.ts"
import { describeRequest, replaySteps } from "./replaySteps.ts"

const maxRequests = 1000
const maxLength = 2 * 2 ** 20

/** Cuts a recording into parts that each fit a step file. */
const inParts = (exchanges: ReadonlyArray<Exchange>) => {
  const parts: Array<Array<Exchange>> = []
  let length = 0
  for (const exchange of exchanges) {
    const own = text(exchange.postData).length + exchange.url.href.length
    const last = parts.at(-1)
    const fits = last && last.length < maxRequests && length + own < maxLength
    if (fits) last.push(exchange)
    else parts.push([exchange])
    length = fits ? length + own : own
  }
  return parts
}

/** A recording is one test, which sends the app's requests in their order. */
export const convertHar: Converter = (sources) => {
  let baseUrl: string | undefined
  return convertEach(sources, "har", async (path) => {
    const file = repositoryPath(sources.root, path)
    const losses: Array<Loss> = []
    const drop = (exchange: Exchange, why: string) =>
      losses.push({ source: exchange.source, reason: `${describeRequest(exchange)}: ${why}`, kind: "noise" })
    const candidates: Array<Exchange> = []
    const broken: Array<string> = []
    for await (const { entry, line } of readEntries(path)) {
      const exchange = toExchange(entry, `${file}:${line}`)
      const why = exchange && whyNoise(exchange)
      if (!exchange) broken.push(`${file}:${line}`)
      else if (why) drop(exchange, why)
      else candidates.push(exchange)
    }
    if (candidates.length + losses.length + broken.length === 0) throw new SourceError("It has no entries")
    if (candidates.every((it) => it.time > 0)) candidates.sort((a, b) => a.time - b.time)
    const isOurs = firstParty(candidates)
    for (const exchange of candidates) if (!isOurs(exchange)) drop(exchange, "a third party")
    const exchanges = candidates.filter(isOurs)

    const counts = new Map<string, number>()
    for (const { url } of exchanges) counts.set(url.origin, (counts.get(url.origin) ?? 0) + 1)
    baseUrl ??= [...counts].sort((a, b) => b[1] - a[1])[0]?.[0]
    const lost = broken.map((source) => ({ source, reason: "This entry is not valid JSON, or has no request URL" }))
    const title = basename(path).replace(/\.\w+$/, "")
    const tests = inParts(exchanges).map((part, index) => {
      const name = index > 0 ? `${title}, part ${index + 1}` : title
      const stuck = index > 0 ? [] : lost.map((loss) => ({ action: "unconverted" as const, ...loss }))
      const steps = [...replaySteps(part, baseUrl ?? ""), ...stuck]
      return { origin: { file, titlePath: [name] }, test: { name, timeoutMs: timeoutFor(part.length), steps } }
    })
    return { tests, losses: [...lost, ...losses], environment: { baseUrl } }
  })
}
