import type { Secrets } from "@vera/catalog/inside"
import { marksOf, symptomKeys, type TouchedElement, type Touches, targetAt } from "@vera/core/repair"
import { describePath, describeTarget, type StepResult } from "@vera/core/steps"
import { mayBeCredential } from "../secrets/credentials.ts"
import { learnText } from "../secrets/learn.ts"
import type { Problems } from "../steps/page/Problems.ts"
import type { StepEvent, StepObserver, TargetField } from "../steps/StepObserver.ts"
import { cleanFingerprint, cleanPage } from "./cleanFingerprint.ts"
import { cleanSymptoms } from "./cleanSymptoms.ts"
import type { SeenTouch } from "./readTouch.ts"

/** Keeps the elements that one attempt touches. They are masked when it ends, when every secret is known. */
export class TouchLog {
  private readonly seen = new Map<string, { event: StepEvent; field: TargetField; seen: SeenTouch }>()
  private problems: Problems | undefined

  constructor(private readonly baseUrl: string | undefined) {}

  readonly observer: StepObserver = {
    onTouch: (json, field, event) => {
      this.seen.set(`${event.index} ${field}`, { event, field, seen: JSON.parse(json) })
    },
    onEnd: (problems) => {
      this.problems = problems
    }
  }

  private shown() {
    const elements = [...this.seen.values()].flatMap(({ seen }) => [seen.fingerprint, ...seen.peers])
    const texts = elements.flatMap((it) => [it.text, it.accessibleName, it.alt, it.nearbyText, it.item?.text])
    return [...new Set(texts)].join("\n")
  }

  /** Whether a word that the elements show could be a token. Only then must a pass pay for learning the page's. */
  mayHoldSecret(): boolean {
    return this.shown()
      .split(/\s+/)
      .some((word) => mayBeCredential(word.replace(/[,?]$/, "")))
  }

  symptoms(secrets: Secrets) {
    return cleanSymptoms(this.problems, this.baseUrl, secrets)
  }

  touches(results: ReadonlyArray<StepResult>, secrets: Secrets): Touches {
    const kept = [...this.seen.values()]
      // A `retry` reports only its last try, whose steps take the numbers of earlier ones.
      .filter(({ event: { index, path } }) => results[index]?.status === "passed" && results[index].path === path)
      .sort((a, b) => a.event.index - b.event.index)
    learnText(secrets, this.shown())
    const elements = kept.flatMap(({ event: { step, path }, field, seen }): TouchedElement | [] => {
      const target = targetAt(step, field)
      if (!target) return []
      // What stands around a part that a step keeps as a secret may be the rest of it.
      const isSecret = "secret" in step && step.secret
      const { text, accessibleName, ...wordless } = seen.fingerprint
      return {
        locator: secrets.mask(describeTarget(target)),
        site: describePath(path),
        url: cleanPage(seen.url, this.baseUrl, secrets),
        fingerprint: cleanFingerprint(isSecret ? wordless : seen.fingerprint, secrets),
        ...(seen.count > 1 && { count: seen.count }),
        peers: marksOf(seen.peers.map(({ xpath, idXpath, classes, href, ...it }) => cleanFingerprint(it, secrets)))
      }
    })
    return { version: 1, elements, usualSymptoms: symptomKeys(this.symptoms(secrets)) }
  }
}
