import { isOwnPath, repositoryPath, type Secrets } from "@vera/catalog/inside"
import type { Fingerprint, Site, SurveyedUse } from "@vera/core"
import { namesPassword } from "@vera/core/plain"
import { marksOf } from "@vera/core/repair"
import type { SeenUse } from "../inside/elements/ElementRecorder.ts"
import { learnText } from "../secrets/learn.ts"
import { cleanFingerprint, cleanPage, maskKeys } from "../touch/cleanFingerprint.ts"

const minPasswordLength = 6

/** Beyond what is known to be secret: what was typed as a password, and the tokens that the page shows. */
const learnFrom = (uses: ReadonlyArray<SeenUse>, secrets: Secrets) => {
  const texts = new Set<string | undefined>()
  for (const { typed = "", reading, chain } of uses) {
    const isPassword = reading?.isPassword || namesPassword(chain.at(-1)?.selector ?? "")
    if (isPassword && typed.length >= minPasswordLength) secrets.add(typed)
    const elements = [...(reading?.links.map((it) => it?.fingerprint) ?? []), ...(reading?.candidates ?? [])]
    for (const it of elements) texts.add(it?.text).add(it?.nearbyText).add(it?.item?.text)
  }
  learnText(secrets, [...texts].join("\n"))
}

/** What a worker saw of one attempt, in terms of the repository and with no secret left in it. */
export const locatorUses = (seen: ReadonlyArray<SeenUse>, root: string, known: Secrets): Array<SurveyedUse> => {
  const secrets = known.apart()
  learnFrom(seen, secrets)
  const siteOf = (place: Site | undefined): Site | undefined => {
    const file = place && repositoryPath(root, place.file)
    return file && isOwnPath(file) ? { file, line: place.line, column: place.column } : undefined
  }
  const clean = (element: Fingerprint) => cleanFingerprint(element, secrets)
  return seen.map(({ kind, call, chain, reading, hasFailed = false, testIdAttribute }) => {
    const { url, links = [], candidates, found } = reading ?? {}
    return {
      kind,
      call,
      url: url && cleanPage(url, url, secrets),
      links: chain.map(({ selector, place }, at) => {
        const { count, fingerprint, peers } = links[at] ?? {}
        return {
          selector: maskKeys(secrets.mask(selector.slice(chain[at - 1]?.selector.length).replace(/^ >> /, ""))),
          site: siteOf(place),
          count,
          element: fingerprint && clean(fingerprint),
          peers: peers && marksOf(peers.map(clean))
        }
      }),
      ...(candidates &&
        found &&
        testIdAttribute && { survey: { hasFailed, candidates: candidates.map(clean), found, testIdAttribute } })
    }
  })
}
