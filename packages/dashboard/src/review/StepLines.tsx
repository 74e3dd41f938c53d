import { describeStep, type StepTest } from "@vera/core/steps"
import { Badge } from "../ui/Badge.tsx"

/** Steps that somebody is asked to approve: one line each, and their whole source. */
export const StepLines = ({ test, failsAt }: { test: StepTest; failsAt?: number | null }) => (
  <>
    <ol className="mono">
      {[...test.steps.entries()].map(([at, step]) => (
        <li key={at}>
          {describeStep(step)} {at === failsAt && <Badge tone="bad">Should fail here</Badge>}
        </li>
      ))}
    </ol>
    <details>
      <summary className="muted">Source</summary>
      <pre>{JSON.stringify(test, null, 2)}</pre>
    </details>
  </>
)
