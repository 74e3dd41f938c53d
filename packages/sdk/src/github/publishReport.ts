import { appendFile } from "node:fs/promises"
import type { Report } from "@vera/core"
import * as Effect from "effect/Effect"
import { toMarkdown } from "../report/toMarkdown.ts"
import { toAnnotations } from "./annotations.ts"
import type { Workflow } from "./readWorkflow.ts"
import { upsertComment } from "./upsertComment.ts"

export interface PublishOptions {
  /** False writes the summary and annotations alone. */
  readonly comment?: boolean | undefined
  /** By default, the pull request of the workflow's event. */
  readonly pr?: number | undefined
  readonly key?: string | undefined
}

/** Writes the job summary and the pull request's comment. Neither can fail it: `notes` say what came of them. */
export const publishReport = (report: Report, workflow: Workflow, options: PublishOptions = {}) =>
  Effect.gen(function* () {
    const { repositoryUrl, jobUrl, summaryFile, token, pullRequest } = workflow
    const markdown = toMarkdown(report, {
      jobUrl,
      sourceUrl: report.head && `${repositoryUrl}/blob/${report.head.commit}`
    })
    const notes: Array<string> = []
    if (summaryFile)
      yield* Effect.tryPromise(() => appendFile(summaryFile, markdown)).pipe(
        Effect.catchAll(({ error }) => Effect.succeed(notes.push(`Wrote no job summary: ${error}`)))
      )
    const { pr: number = pullRequest?.number, key = "check", comment = true } = options
    const fallback = "The job summary has the report."
    if (comment && number !== undefined && !token)
      notes.push(`Wrote no comment, as GITHUB_TOKEN is not set. ${fallback}`)
    else if (comment && number !== undefined && token) {
      const headSha = number === pullRequest?.number ? pullRequest.head.sha : undefined
      const isClean = report.exitCode === 0
      const outcome = yield* upsertComment({ ...workflow, token, number, headSha, key, markdown, isClean })
      if (outcome._tag === "Written") notes.push(`Commented at ${outcome.url}`)
      else if (outcome._tag === "Outdated") notes.push(`Left the comment to a newer run. ${fallback}`)
      else if (outcome._tag === "Overruled")
        notes.push(`Left the comment to a job of this run that did not pass. Give each job its own key. ${fallback}`)
      else notes.push(`Wrote no comment: ${outcome.reason}. ${fallback}`)
    }
    return { annotations: toAnnotations(report), notes }
  })
