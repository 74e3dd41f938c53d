import { allRoutes, api } from "@vera/sdk/api"
import { usePages, usePeek } from "../data/useRead.ts"
import { useParam } from "../shell/Navigation.tsx"
import { SelectFilter } from "../ui/filters.tsx"
import { Page } from "../ui/Page.tsx"
import { AuditTable } from "./AuditTable.tsx"

const actions = allRoutes
  .flatMap(({ name, isAudited, access }) => (isAudited && access !== "user" && access !== "agent" ? name : []))
  .sort()

export default function AuditLog() {
  const [[action], [actor]] = [useParam("action"), useParam("actor")]
  const members = usePeek(api.members.list, { limit: 200 }).data?.items ?? []
  const tokens = usePeek(api.tokens.list, { limit: 200 }).data?.items ?? []
  return (
    <Page title="Audit log" lead="Every write in this workspace: who made it, and to what. It holds no secret.">
      <div className="stack">
        <div className="row">
          <SelectFilter label="Action" param="action" any="Any action" options={actions} />
          <SelectFilter
            label="By"
            param="actor"
            any="Anybody"
            options={[
              ...members.map(({ userId, name }) => [userId, name] as const),
              ...tokens.map(({ id, name }) => [id, `Token ${name}`] as const)
            ]}
          />
        </div>
        <AuditTable pages={usePages(api.audit.list, { action, actor })} />
      </div>
    </Page>
  )
}
