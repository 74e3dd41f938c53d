import type { Secrets } from "@vera/catalog/inside"
import type { Symptoms } from "@vera/core"
import { targetAt } from "@vera/core/repair"
import { asText, expandStep, type StepJob, type Target } from "@vera/core/steps"
import { atBest } from "../evidence/atBest.ts"
import { type Candidate, readCandidates, targetFor } from "../inspect/readCandidates.ts"
import { readFingerprints } from "../inspect/readFingerprints.ts"
import { isLoginUrl } from "../roles/landmarks.ts"
import { learnText } from "../secrets/learn.ts"
import { classify } from "../steps/failure/classify.ts"
import type { StepEvent, StepObserver, TargetField } from "../steps/StepObserver.ts"
import { frameOf, toLocator } from "../steps/target/toLocator.ts"
import { cleanFingerprint, cleanPage } from "./cleanFingerprint.ts"
import { cleanSymptoms } from "./cleanSymptoms.ts"

/**
 * The page at the moment that a step's target found no element, or several. Nothing that it gives holds a secret.
 * Targets are as a step has them, with their placeholders.
 */
export interface LostTarget extends Pick<StepEvent, "index" | "path" | "step"> {
  readonly field: TargetField
  readonly target: Target
  /** Of the target's frame, if that is there. */
  readonly url: string
  readonly isAtLogin: boolean
  readonly symptoms: Symptoms
  /** What the target's frame shows, and with `hiddenTag` its hidden elements of that tag. */
  readonly candidates: (hiddenTag?: string) => Promise<ReadonlyArray<Candidate>>
  /** The XPaths of what a target finds. */
  readonly find: (target: Target) => Promise<ReadonlyArray<string>>
  readonly bestTarget: (candidate: Candidate) => Promise<Target | undefined>
  /** What a placeholder stands for, unless that is secret. */
  readonly valueFor: (placeholder: string) => string | undefined
}

/** A page that is hung answers nothing. */
const limitMs = 30_000

/** Calls `onLost` while the page is still as the step left it. */
export const watchLosses = (
  { test, environment }: StepJob,
  secrets: Secrets,
  onLost: (lost: LostTarget) => Promise<void>
): StepObserver => ({
  onFailure: async ({ error, filled, scope, problems }, { page, index, path, step }) => {
    const { kind, facts } = classify(error, filled)
    if (!page || (kind !== "target-missing" && kind !== "target-ambiguous")) return
    const field = filled.action === "drag" && facts.target === filled.to ? "to" : "target"
    const target = targetAt(step, field)
    if (!target) return
    const options = { testIdAttribute: test.testIdAttribute ?? environment.testIdAttribute }
    const fill = (it: Target) => expandStep({ action: "focus", target: it }, (name) => scope.read(name).value).target
    const locate = (it: Target) => toLocator(page, it, options.testIdAttribute)
    const frame = frameOf(fill(target))
    const readUrl = () => locate({ css: ":root", frame }).evaluateAll(([root]) => root?.ownerDocument.URL)
    const url = (frame && (await atBest(limitMs, readUrl()))) || page.url()
    const lost: LostTarget = {
      ...{ index, path, step, field, target },
      url: cleanPage(url, environment.baseUrl, secrets),
      isAtLogin: isLoginUrl(url),
      symptoms: cleanSymptoms(problems, environment.baseUrl, secrets),
      candidates: async (hiddenTag) => {
        const within = { root: locate({ css: ":root", frame }), frame }
        const shown = await readCandidates(page, { ...options, withFacts: true, within })
        const hidden = hiddenTag
          ? await locate({ css: hiddenTag, visible: false, frame }).evaluateAll(readFingerprints, options)
          : []
        const all = [...shown.filter((it) => it.frame === frame), ...hidden.map((it) => ({ ...it, frame }))]
        learnText(secrets, [...new Set(all.map((it) => it.text))].join("\n"))
        return all.map((it) => cleanFingerprint(it, secrets))
      },
      find: async (it) => {
        // A target that cannot be built finds nothing.
        const reading = async () => locate(fill(it)).evaluateAll(readFingerprints, { withPlace: false })
        return (await reading().catch(() => [])).map(({ xpath = "" }) => xpath)
      },
      bestTarget: async (candidate) => {
        const best = await targetFor(page, candidate, options)
        const json = JSON.stringify(best ?? "")
        return cleanFingerprint({ tag: "", text: json }, secrets).text === json ? best : undefined
      },
      valueFor: (name) => {
        const { value, isSecret } = scope.read(name)
        return isSecret ? undefined : asText(value)
      }
    }
    await atBest(limitMs, onLost(lost))
  }
})
