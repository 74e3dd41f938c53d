import { api } from "@vera/sdk/api"
import { Ban } from "lucide-react"
import { useEffect, useRef } from "react"
import { useWrite } from "../data/useWrite.ts"
import { RunStory, useRun } from "../run/RunStory.tsx"
import { Button } from "../ui/Button.tsx"
import { Status } from "../ui/Status.tsx"

/** A run of the steps as they stood in the editor. */
export const Trial = ({ runId }: { runId: string }) => {
  const [run, write, section] = [useRun(runId), useWrite(), useRef<HTMLElement>(null)]
  useEffect(() => void section.current?.scrollIntoView({ block: "nearest" }), [section])
  return (
    <section ref={section} className="section trial" aria-label="Trial run">
      <div className="row">
        <h2>Trial run</h2>
        <span role="status" className="grow">
          <Status status={run.status} />
        </span>
        {!run.finishedAt && (
          <Button icon={Ban} onClick={() => write(api.runs.cancel, { runId })}>
            Cancel
          </Button>
        )}
      </div>
      <RunStory run={run} />
    </section>
  )
}
