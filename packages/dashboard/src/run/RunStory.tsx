import "./run.css"
import { api, type RunDetail } from "@vera/sdk/api"
import type { ReactNode } from "react"
import { useRead } from "../data/useRead.ts"
import { setParams, useParam } from "../shell/Navigation.tsx"
import { Select } from "../ui/Field.tsx"
import { duration } from "../ui/format.ts"
import { Notice } from "../ui/Notice.tsx"
import { Status } from "../ui/Status.tsx"
import { Evidence } from "./Evidence.tsx"
import { FailureCard } from "./FailureCard.tsx"
import { StepTrail } from "./StepTrail.tsx"

/** It follows a run until it ends. */
export const useRun = (runId: string) =>
  useRead(api.runs.get, { runId }, { everyMs: ({ finishedAt }) => !finishedAt && 400 })

const Outcome = ({ run: { status, runTarget, result, message } }: { run: RunDetail }) => {
  if (status === "queued")
    return (
      <Notice>
        {runTarget === "agent" ? (
          <>
            Waiting for an agent. If none is enrolled, start <code>vera-agent run</code> on a machine that reaches the
            app.
          </>
        ) : (
          "Waiting for one of the server's workers."
        )}
      </Notice>
    )
  const text = result?.message ?? message
  return (
    text && (
      <Notice tone={status === "failed" || status === "error" ? "bad" : "neutral"}>
        <pre>{text}</pre>
      </Notice>
    )
  )
}

/** What happened in a run: why it failed, and its steps beside their evidence. The URL holds what is picked. */
export const RunStory = ({ run, triage }: { run: RunDetail; triage?: ReactNode }) => {
  const { result, finishedAt } = run
  const attempts = result?.attempts ?? []
  const [wantedAttempt, wantedStep] = [Number(useParam("attempt")[0]) - 1, Number(useParam("step")[0]) - 1]
  const attempt = attempts[wantedAttempt] ?? attempts.findLast(({ failure }) => failure) ?? attempts.at(-1)
  const steps = attempt?.steps ?? run.progress?.steps ?? []
  const step = steps[wantedStep] ? wantedStep : (attempt?.failure?.step ?? steps.length - 1)
  const test = run.work?.kind === "steps" ? run.work.job.test : undefined
  const symptoms = result?.kind === "playwright" ? result.symptoms : attempt?.failure
  const variants = result?.kind === "playwright" ? result.variants : []
  return (
    <>
      {attempts.length > 1 && attempt && (
        <div className="row">
          <Select
            aria-label="Attempt"
            value={attempts.indexOf(attempt) + 1}
            options={attempts.map(({ failure }, at) => [
              `${at + 1}`,
              `Attempt ${at + 1}: ${failure ? "failed" : "passed"}`
            ])}
            onChange={({ target }) => setParams({ attempt: target.value, step: undefined })}
          />
        </div>
      )}
      <div className="diagnosis">
        {attempt?.failure ? (
          <FailureCard failure={attempt.failure} title={steps[attempt.failure.step]?.title} />
        ) : (
          <Outcome run={run} />
        )}
        {triage}
      </div>
      {variants.length > 1 && (
        <ul className="row variants" aria-label="Playwright projects">
          {variants.map((it) => (
            <li key={JSON.stringify(it)} className="card">
              <Status status={it.status} /> {it.project} <small>{duration(it.durationMs)}</small>
            </li>
          ))}
        </ul>
      )}
      <div className="story">
        {(steps.length > 0 || test) && (
          <StepTrail steps={steps} test={test} current={step} isRunning={run.status === "running"} />
        )}
        <Evidence artifacts={attempt?.artifacts ?? []} step={step} symptoms={symptoms} isPending={!finishedAt} />
      </div>
    </>
  )
}
