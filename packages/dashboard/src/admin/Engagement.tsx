import { api, type Engagement as Figures } from "@vera/sdk/api"
import { Activity } from "lucide-react"
import { usePeek } from "../data/useRead.ts"
import { useParam } from "../shell/Navigation.tsx"
import { Bars } from "../ui/Bars.tsx"
import { Empty } from "../ui/Empty.tsx"
import { SelectFilter } from "../ui/filters.tsx"
import { count, plural } from "../ui/format.ts"
import { Loaded } from "../ui/Loaded.tsx"
import { Section } from "../ui/Page.tsx"
import { Stat } from "../ui/Stat.tsx"
import { Table } from "../ui/Table.tsx"

const surfaces = { mcp: "MCP tool calls", api: "API calls with a token", cli: "CLI commands" }

const Surfaces = ({ figures, days }: { figures: Figures; days: number }) => {
  // The span starts in the middle of a day, so it touches one more.
  const dates = Array.from({ length: days + 1 }, (_, at) =>
    new Date(Date.now() - (days - at) * 86_400_000).toISOString().slice(0, 10)
  )
  const actions = new Map(figures.byDay.map((it) => [`${it.surface} ${it.day}`, it.actions]))
  return (
    <div className="cards">
      {Object.entries(surfaces).map(([surface, label]) => (
        <Stat
          key={surface}
          label={label}
          value={count(figures.bySurface.find((it) => it.surface === surface)?.actions ?? 0)}
        >
          <Bars
            label={`${label} by day`}
            format={count}
            bars={dates.map((day) => ({ label: day.slice(5), value: actions.get(`${surface} ${day}`) }))}
          />
        </Stat>
      ))}
    </div>
  )
}

export const Engagement = () => {
  const [[span = "30"], [workspaceId]] = [useParam("days", ["7", "60"]), useParam("workspace")]
  const workspaces = usePeek(api.admin.workspaces, { limit: 200 }).data?.items ?? []
  const days = Number(span)
  return (
    <>
      <div className="row">
        <SelectFilter
          label="Span"
          param="days"
          any="Last 30 days"
          options={["7", "60"].map((it) => [it, `Last ${it} days`])}
        />
        <SelectFilter
          label="Workspace"
          param="workspace"
          any="Every workspace"
          options={workspaces.map(({ id, name }) => [id, name])}
        />
        <span className="muted">What people do in this dashboard is not counted.</span>
      </div>
      <Loaded query={usePeek(api.admin.engagement, { days, workspaceId })}>
        {(figures) => (
          <>
            <div className="cards">
              <Stat label="Actions" value={count(figures.total.actions)}>
                <small>{plural(figures.total.unattributed, "carries", "carry")} no user</small>
              </Stat>
              <Stat label="Active workspaces" value={count(figures.total.workspaces)} />
              <Stat label="Known users" value={count(figures.total.users)}>
                <small>Only personal tokens name one</small>
              </Stat>
            </div>
            <Surfaces figures={figures} days={days} />
            <Section title="Not measured" lead="The counters cannot answer these, so no figure is given.">
              <dl className="cards">
                {figures.omissions.map(({ figure, reason }) => (
                  <div key={figure} className="card">
                    <dt>
                      <strong>{figure}</strong>
                    </dt>
                    <dd className="muted">{reason}</dd>
                  </div>
                ))}
              </dl>
            </Section>
            <Section title="Most frequent actions">
              <Table
                label="Most frequent actions"
                items={figures.byAction}
                keyOf={(it) => `${it.surface} ${it.action}`}
                empty={
                  <Empty icon={Activity} title="Nothing was counted">
                    Counting starts with the first command or tool call that uses a token.
                  </Empty>
                }
                columns={[
                  { header: "Action", kind: "main", cell: (it) => <code>{it.action}</code> },
                  { header: "Surface", cell: (it) => it.surface.toUpperCase() },
                  { header: "Count", cell: (it) => count(it.actions) },
                  { header: "With no user", kind: "detail", cell: (it) => count(it.unattributed) },
                  { header: "Workspaces", kind: "detail", cell: (it) => count(it.workspaces) }
                ]}
              />
            </Section>
          </>
        )}
      </Loaded>
    </>
  )
}
