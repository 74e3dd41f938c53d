import { api, type TestProposal } from "@vera/sdk/api"
import { useWrite } from "../data/useWrite.ts"
import { StepLines } from "../review/StepLines.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Badge } from "../ui/Badge.tsx"
import { Button, LinkButton } from "../ui/Button.tsx"
import { capital } from "../ui/format.ts"
import { Notice } from "../ui/Notice.tsx"
import { Time } from "../ui/Time.tsx"

const tones = { drafting: "info", proposed: "warn", failed: "bad", approved: "good", rejected: "neutral" } as const

export const Proposal = ({ proposal }: { proposal: TestProposal }) => {
  const { id: testProposalId, status, definition, firstRun, runId, issueId } = proposal
  const { path } = useProject()
  const mayDecide = useWorkspace().can("member") && status === "proposed"
  const write = useWrite()
  const name = definition?.name ?? proposal.goal
  const hoped = issueId ? "reproduced" : "passed"
  return (
    <article className="card stack" aria-label={name}>
      <div className="section-head">
        <div className="grow">
          <h3>
            {name} <Badge tone={tones[status]}>{capital(status)}</Badge>
          </h3>
          <small>
            {proposal.isGenerated ? "Written by a model for" : "Proposed by"} {proposal.author},{" "}
            <Time at={proposal.createdAt} />, for {proposal.environment}
          </small>
        </div>
        {mayDecide && (
          <div className="row">
            <Button look="primary" onClick={() => write(api.testProposals.approve, { testProposalId })}>
              Approve and run
            </Button>
            <Button onClick={() => write(api.testProposals.reject, { testProposalId })}>Reject</Button>
          </div>
        )}
      </div>
      {proposal.message && <p>{proposal.message}</p>}
      {proposal.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {definition && status !== "rejected" && <StepLines test={definition} failsAt={proposal.failsAt} />}
      {firstRun && (
        <Notice
          tone={firstRun.outcome === "pending" ? "info" : firstRun.outcome === hoped ? "good" : "warn"}
          action={runId && <LinkButton href={`${path}/runs/${runId}`}>Open the run</LinkButton>}
        >
          {firstRun.message}
        </Notice>
      )}
    </article>
  )
}
