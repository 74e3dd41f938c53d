import { api, type ProjectDigest } from "@vera/sdk/api"
import { Sunrise } from "lucide-react"
import { Link } from "wouter"
import { usePeek } from "../../data/useRead.ts"
import { useWorkspace } from "../../shell/place.ts"
import { Empty } from "../../ui/Empty.tsx"
import { count } from "../../ui/format.ts"
import { Loaded } from "../../ui/Loaded.tsx"
import { Notice } from "../../ui/Notice.tsx"
import { Section } from "../../ui/Page.tsx"

const lists = [
  ["changes", "Changed pages", "radar"],
  ["testsAtRisk", "Tests at risk", "radar"],
  ["rulesAtRisk", "Rules at risk", "radar"],
  ["repairs", "Staged repairs", "repairs"],
  ["suggestions", "Pages with no test", "radar?tab=suggestions"]
] as const

const OfProject = ({ project }: { project: ProjectDigest }) => {
  const { path } = useWorkspace()
  return (
    <Section title={project.name}>
      {project.scanProblem && <Notice tone="warn">{project.scanProblem}</Notice>}
      {lists.map(([key, label, page]) => {
        const { total, first } = project[key]
        return (
          total > 0 && (
            <div key={key} className="card">
              <Link href={`${path}/p/${project.projectId}/${page}`}>
                {label}: {count(total)}
              </Link>
              <pre className="muted">{first.join("\n")}</pre>
            </div>
          )
        )
      })}
    </Section>
  )
}

export const Digest = () => (
  <Loaded query={usePeek(api.notifications.digest, {})}>
    {({ projects }) =>
      projects.length > 0 ? (
        projects.map((it) => <OfProject key={it.projectId} project={it} />)
      ) : (
        <Empty icon={Sunrise} title="Nothing awaits review">
          No digest would be sent now. It tells of changed pages, tests at risk and staged repairs.
        </Empty>
      )
    }
  </Loaded>
)
