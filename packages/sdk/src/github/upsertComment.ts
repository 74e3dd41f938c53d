import { request as send } from "@octokit/request"
import { RequestError } from "@octokit/request-error"
import * as Effect from "effect/Effect"
import type { Workflow } from "./readWorkflow.ts"

export interface CommentRequest extends Pick<Workflow, "repository" | "apiUrl" | "runId" | "attempt" | "job"> {
  readonly token: string
  readonly number: number
  /** The pull request's commit that the report is of, where that is known. */
  readonly headSha?: string | undefined
  /** Reports with different keys keep separate comments. Letters, digits, `_` and `-`. */
  readonly key: string
  readonly markdown: string
  readonly isClean: boolean
}

export type Commented =
  | { readonly _tag: "Written"; readonly url: string }
  /** A newer run has the word. */
  | { readonly _tag: "Outdated" }
  /** Another job of this run, as in a matrix, has written a report that is not clean. */
  | { readonly _tag: "Overruled" }
  | { readonly _tag: "Failed"; readonly reason: string }

const requestTimeoutMs = 30_000
const mostWaitMs = 300_000
const pageSize = 100
const mostTries = 4

const write = async (request: CommentRequest, signal: AbortSignal): Promise<Commented> => {
  const { number, headSha, key, runId, attempt, job, isClean } = request
  const [owner = "", repo = ""] = request.repository.split("/")
  const github = send.defaults({
    headers: { authorization: `Bearer ${request.token}`, "user-agent": "vera-agent" },
    baseUrl: request.apiUrl,
    request: {
      fetch: (url: string, init: RequestInit) =>
        fetch(url, { ...init, signal: AbortSignal.any([signal, AbortSignal.timeout(requestTimeoutMs)]) })
    }
  })
  // An app's token, which a workflow's own is, may not ask who it is.
  const author = await github("GET /user").then(
    ({ data }) => data.login,
    (error) =>
      error instanceof RequestError && error.status === 403 && !waitMsOf(error, 1) ? undefined : Promise.reject(error)
  )
  const marker = new RegExp(`^<!-- vera:${key} run (\\d+)\\.(\\d+)(?: red (\\w+))? -->`)
  const thread = { owner, repo, issue_number: number }
  const ownComment = async () => {
    for (let page = 1; ; page++) {
      const { data } = await github("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", {
        ...thread,
        per_page: pageSize,
        page
      })
      const own = data.find(
        ({ user, body = "" }) => marker.test(body) && (author ? user?.login === author : user?.type === "Bot")
      )
      if (own || data.length < pageSize) return own
    }
  }
  const body = `<!-- vera:${key} run ${runId}.${attempt}${isClean ? "" : ` red ${job}`} -->\n${request.markdown}`

  const { data: pull } = await github("GET /repos/{owner}/{repo}/pulls/{pull_number}", {
    owner,
    repo,
    pull_number: number
  })
  if (headSha && pull.head.sha !== headSha) return { _tag: "Outdated" }
  let comment = await ownComment()
  if (!comment) {
    const { data: made } = await github("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", {
      ...thread,
      body
    })
    // Two runs can both find none. The first comment stays.
    comment = await ownComment()
    if (!comment || comment.id === made.id) return { _tag: "Written", url: made.html_url }
    await github("DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}", { owner, repo, comment_id: made.id })
  }
  // A long thread takes time to read, in which a newer run may have written.
  const place = { owner, repo, comment_id: comment.id }
  const { data: current } = await github("GET /repos/{owner}/{repo}/issues/comments/{comment_id}", place)
  const [, theirRun, theirAttempt, redJob = job] = marker.exec(current.body ?? "") ?? []
  const lead = Number(theirRun) - runId || Number(theirAttempt) - attempt
  if (lead > 0) return { _tag: "Outdated" }
  if (lead === 0 && isClean && redJob !== job) return { _tag: "Overruled" }
  await github("PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", { ...place, body })
  return { _tag: "Written", url: comment.html_url }
}

/** How long GitHub wants a client to wait; undefined when trying again cannot help. */
const waitMsOf = ({ status, response, message }: RequestError, tries: number) => {
  const { headers = {} } = response ?? {}
  if (status >= 500) return 500 * 2 ** tries
  if (status !== 403 && status !== 429) return undefined
  if (headers["retry-after"]) return Math.max(1, 1000 * Number(headers["retry-after"]))
  if (headers["x-ratelimit-remaining"] === "0")
    return Math.max(1000, 1000 * Number(headers["x-ratelimit-reset"]) - Date.now())
  return status === 429 || /rate limit/i.test(message) ? 60_000 * tries : undefined
}

const reasonOf = (error: unknown) => {
  if (!(error instanceof RequestError)) return `${error}`
  if (waitMsOf(error, 1) === undefined && (error.status === 403 || error.status === 404))
    return 'the token may not write to this pull request. One from a fork never may; otherwise give the job "pull-requests: write"'
  return error.response
    ? `GitHub answered ${error.status}: ${error.message}`
    : `GitHub did not answer: ${error.message}`
}

/**
 * Keeps one comment on a pull request up to date. After a wait it starts over from reading the thread, so a run that
 * was held back overwrites no newer one, and a write whose answer was lost is not made twice.
 */
export const upsertComment = (request: CommentRequest, tries = 1): Effect.Effect<Commented> =>
  Effect.tryPromise({ try: (signal) => write(request, signal), catch: (error) => error }).pipe(
    Effect.catchAll((error) => {
      const waitMs = error instanceof RequestError && tries < mostTries ? waitMsOf(error, tries) : undefined
      return waitMs !== undefined && waitMs <= mostWaitMs
        ? Effect.delay(upsertComment(request, tries + 1), waitMs)
        : Effect.succeed<Commented>({ _tag: "Failed", reason: reasonOf(error).replaceAll(request.token, "***") })
    })
  )
