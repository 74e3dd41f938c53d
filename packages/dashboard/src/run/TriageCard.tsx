import { api, triageLabels } from "@vera/sdk/api"
import { Link } from "wouter"
import { usePeek } from "../data/useRead.ts"
import { useProject } from "../shell/place.ts"
import { Badge } from "../ui/Badge.tsx"
import { Loaded } from "../ui/Loaded.tsx"
import { Time } from "../ui/Time.tsx"
import { Build } from "./Build.tsx"

export const TriageCard = ({ runId }: { runId: string }) => {
  const { path } = useProject()
  return (
    <Loaded query={usePeek(api.runs.triage, { runId })}>
      {({ triage, lastPass }) =>
        triage && (
          <section className="card triage" aria-label="Triage">
            <div className="row">
              <h2>Triage</h2>
              <Badge tone={triage.label === "app-bug" ? "bad" : triage.label === "unknown" ? "neutral" : "warn"}>
                {triageLabels[triage.label]}
              </Badge>
            </div>
            <p>{triage.cause}</p>
            <ul className="muted">
              {[...new Set(triage.evidence)].map((line) => (
                <li key={line}>{line}</li>
              ))}
              {lastPass && (
                <li>
                  <Link href={`${path}/runs/${lastPass.id}`}>Last passed</Link> <Time at={lastPass.createdAt} />{" "}
                  <Build of={lastPass} />
                </li>
              )}
            </ul>
          </section>
        )
      }
    </Loaded>
  )
}
