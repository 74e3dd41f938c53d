import { randomUUID } from "node:crypto"
import { join } from "node:path"
import type { Secrets } from "@vera/catalog/inside"
import type { Artifact } from "@vera/core/steps"
import * as Option from "effect/Option"
import type { Attempt } from "../channel/Message.ts"
import { shareArtifacts } from "../evidence/shareArtifacts.ts"
import { learnText } from "../secrets/learn.ts"
import { maskPrinted } from "../secrets/maskPrinted.ts"

/** A Playwright test's message and attachments, without the secrets that are known or that its traces reveal. `redactor` learns those. */
export const shareFailure = (
  message: string | undefined,
  attempts: ReadonlyArray<Attempt>,
  redactor: Secrets,
  artifactsDir: string | undefined
): { readonly message?: string; readonly artifacts?: ReadonlyArray<Artifact> } => {
  if (message === undefined) return {}
  learnText(redactor, message)
  // A full disk costs the copies, and not the verdict.
  const share = Option.liftThrowable(({ attachments }: Attempt) =>
    artifactsDir ? shareArtifacts(attachments, { redactor, folder: join(artifactsDir, randomUUID()) }).artifacts : []
  )
  const artifacts = attempts.flatMap((attempt) => Option.getOrElse(share(attempt), () => []))
  return { message: maskPrinted(redactor, message), ...(artifacts.length > 0 && { artifacts }) }
}
