import { isOwnPath, repositoryPath, type Secrets } from "@vera/catalog/inside"
import type { Site, SurveyedUse } from "@vera/core"
import { marksOf, pageOf } from "@vera/core/repair"
import type { SeenUse } from "../inside/elements/ElementRecorder.ts"
import { looksRandom, namesPassword } from "../secrets/credentials.ts"
import { forEachString, learnText } from "../secrets/learn.ts"
import { maskPath } from "../secrets/maskPath.ts"
import { maskValue } from "../secrets/maskValue.ts"

const minPasswordLength = 6
/** The fields of a fingerprint that hold what a page shows. */
const shown = /^(text|accessibleName|nearbyText|key|caption|label|placeholder|title|alt|href)$/

/** Beyond what is known to be secret: what was typed as a password, and any word on the page that may be a key. */
const learnFrom = (uses: ReadonlyArray<SeenUse>, secrets: Secrets) => {
  const texts = new Set<string>()
  for (const { typed = "", reading, chain } of uses) {
    const isPassword = reading?.isPassword || namesPassword(chain.at(-1)?.selector ?? "")
    if (isPassword && typed.length >= minPasswordLength) secrets.add(typed)
    forEachString(reading, (name, text) => shown.test(name) && texts.add(text))
  }
  for (const text of texts) learnText(secrets, text)
  const words = new Set([...texts].flatMap((text) => text.split(/[\s"',;()<>]+/)))
  for (const word of words) if (looksRandom(word)) secrets.add(word)
}

/** What a worker saw of one attempt, in terms of the repository and with no secret left in it. */
export const locatorUses = (seen: ReadonlyArray<SeenUse>, root: string, known: Secrets): Array<SurveyedUse> => {
  const secrets = known.apart()
  learnFrom(seen, secrets)
  const siteOf = (place: Site | undefined): Site | undefined => {
    const file = place && repositoryPath(root, place.file)
    return file && isOwnPath(file) ? { file, line: place.line, column: place.column } : undefined
  }
  return seen.map(({ kind, call, chain, reading, hasFailed = false, testIdAttribute }) => {
    const { links, candidates, found } = maskValue(secrets, reading) ?? {}
    return {
      kind,
      call,
      url: reading && maskPath(pageOf(reading.url, reading.url), secrets),
      links: chain.map(({ selector, place }, at) => ({
        selector: secrets.mask(selector.slice(chain[at - 1]?.selector.length).replace(/^ >> /, "")),
        site: siteOf(place),
        count: links?.[at]?.count,
        element: links?.[at]?.element,
        peers: links?.[at]?.element && marksOf(links[at].peers)
      })),
      ...(candidates && found && testIdAttribute && { survey: { hasFailed, candidates, found, testIdAttribute } })
    }
  })
}
