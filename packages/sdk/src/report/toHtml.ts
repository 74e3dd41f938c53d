import type { AppReport, Status, TestResult } from "@vera/core"
import { byGravity, gravestFirst } from "@vera/core"
import type { Artifact, Attempt, StepResult } from "@vera/core/steps"
import { escapeUTF8 } from "entities/escape"
import { describeAttempt, describeFailure, mainEvidence } from "./describeFailure.ts"
import { printable } from "./printable.ts"
import { reportStyles } from "./reportStyles.ts"
import { titleOf } from "./titleOf.ts"

/** What a report tells of a command. */
export interface Summary {
  readonly results: ReadonlyArray<TestResult>
  /** Of the whole: `error` is no verdict. */
  readonly status: "passed" | "failed" | "error"
  readonly exitReason: string
  readonly app?: AppReport | undefined
  readonly warnings?: ReadonlyArray<string> | undefined
  /** JUnit has a case for each step of the sole result. */
  readonly isByStep?: boolean | undefined
}

/** An artifact's content as base64, or undefined to name the file in its place. */
export type Embedder = (artifact: Artifact) => string | undefined

const policy = "default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'"
const text = (content: string) => escapeUTF8(printable(content, 20_000))
const time = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`)
const badge = (status: Status, word: string = status) => `<span class="badge ${status}">${word}</span>`
const block = (status: Status, content: string) => (content ? `<pre class="${status}">${text(content)}</pre>` : "")

const renderStep = ({ title, status, depth, durationMs }: StepResult) =>
  `<li class="${status}"><i>${status === "passed" ? "✓" : "✕"}</i><span style="padding-left:${2 * depth}ch">${text(title)}</span><small>${time(durationMs)}</small></li>`

const renderArtifact = (artifact: Artifact, embed: Embedder) => {
  const { kind, name, contentType, path, step } = artifact
  const content = embed(artifact)
  if (content === undefined) return `<p class="soft">Not embedded: <code>${text(path)}</code></p>`
  const isShown = /^(image\/(png|jpeg)|video\/(mp4|webm))$/.test(contentType)
  const url = `data:${isShown ? contentType : "application/octet-stream"};base64,${content}`
  const caption = `<figcaption>${step === undefined ? "" : `Step ${step + 1} · `}${text(name)}</figcaption>`
  if (isShown && kind === "video") return `<figure><video controls muted src="${url}"></video>${caption}</figure>`
  if (isShown) return `<figure tabindex="0"><img loading="lazy" alt="${text(name)}" src="${url}">${caption}</figure>`
  const how = kind === "trace" ? ` <span class="soft">opens in Playwright's trace viewer</span>` : ""
  return `<p><a download="${text(name)}" href="${url}">Download ${text(name)}</a>${how}</p>`
}

const renderEvidence = (attempt: Pick<Attempt, "artifacts" | "failure">, embed: Embedder) => {
  const render = (artifacts: ReadonlyArray<Artifact>) => artifacts.map((it) => renderArtifact(it, embed)).join("")
  const main = mainEvidence(attempt)
  const strip = render(attempt.artifacts.filter((it) => !main.includes(it)))
  return {
    main: main.length > 0 ? `<section><h3>Evidence</h3>${render(main)}</section>` : "",
    strip: strip && `<div class="strip">${strip}</div>`
  }
}

const renderAttempt = (attempt: Attempt, heading: string, at: string | undefined, embed: Embedder) => {
  const { main, strip } = renderEvidence(attempt, embed)
  return `<div class="attempt">${block("failed", describeAttempt(attempt, at))}
<section><h3>${heading}</h3><ol>${attempt.steps.map(renderStep).join("")}</ol>${strip}</section>${main}</div>`
}

const renderResult = (result: TestResult, isOpen: boolean, embed: Embedder) => {
  const { status, file, durationMs, run, variants, failedAt } = result
  const attempts = run?.attempts ?? []
  const lastFailed = attempts.findLast((it) => it.failure)
  const isTold = lastFailed && (status === "failed" || status === "flaky")
  const body = [
    ...(variants.length > 1
      ? variants.map(
          (it) =>
            `<p>${badge(it.status)} ${text(it.project || it.suite)} <span class="soft">${time(it.durationMs)}</span></p>${block(it.status, it.message ?? "")}`
        )
      : [isTold ? "" : block(status, describeFailure(result))]),
    ...Object.values(renderEvidence({ artifacts: result.artifacts ?? [] }, embed)),
    ...attempts.map((it, index) => {
      const heading = attempts.length > 1 ? `Steps of attempt ${index + 1}` : "Steps"
      return renderAttempt(it, heading, it === lastFailed ? failedAt : undefined, embed)
    })
  ].join("")
  const head = `${badge(status)}<span><span class="title">${text(titleOf(result))}</span> <span class="soft">${text(file)}</span></span><span class="soft">${time(durationMs)}</span>`
  return body
    ? `<details class="test ${status}"${isOpen ? " open" : ""}><summary>${head}</summary><div class="body">${body}</div></details>`
    : `<div class="test ${status}"><header>${head}</header></div>`
}

const renderFilter = (results: ReadonlyArray<TestResult>) => {
  const choices = gravestFirst.flatMap((status) => {
    const { length } = results.filter((it) => it.status === status)
    const input = `<input type="radio" name="only" id="only-${status}">`
    return length > 0 ? `<label class="${status}">${input}<b>${length}</b> ${status}</label>` : []
  })
  const all = `<label><input type="radio" name="only" checked><b>${results.length}</b> in all</label>`
  return results.length > 1 ? `<nav aria-label="Show only">${all}${choices.join("")}</nav>` : "<nav></nav>"
}

const mostOpen = 10
const words = { passed: "Pass", failed: "Fail", error: "No verdict" }

/** A report as one page that runs no script and makes no request. */
export const toHtml = ({ results, status, exitReason, app, warnings = [] }: Summary, embed: Embedder): string => {
  const sorted = results.toSorted(byGravity)
  const isOpen = (it: TestResult, index: number) =>
    results.length === 1 || (index < mostOpen && it.status !== "passed" && it.status !== "skipped")
  const [headline = "", ...more] = exitReason.split("\n")
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}"><link rel="icon" href="data:,">
<title>${words[status]} · Vera</title><style>${reportStyles}</style></head>
<body><main><p>${badge(status, words[status])} <span class="soft">Vera report</span></p>
<h1>${text(headline)}</h1>${block(status, more.join("\n"))}
${app ? `<p class="soft">Tested ${text(app.urls.join(", ") || "no URL")}; build ${app.build}: ${text(app.detail)}</p>` : ""}
${warnings.map((it) => `<p class="warning">${text(it)}</p>`).join("")}
${renderFilter(results)}
${sorted.map((it, index) => renderResult(it, isOpen(it, index), embed)).join("\n")}
</main></body></html>
`
}
