import { api } from "@vera/sdk/api"
import { Lock } from "lucide-react"
import { useParams } from "wouter"
import { useAccount } from "../account/SignedIn.tsx"
import { usePages } from "../data/useRead.ts"
import { AuditTable } from "../settings/AuditTable.tsx"
import { NotFound } from "../shell/Boundary.tsx"
import { Empty } from "../ui/Empty.tsx"
import { Page } from "../ui/Page.tsx"
import { Tabs } from "../ui/Tabs.tsx"
import { Engagement } from "./Engagement.tsx"
import { Overview } from "./Overview.tsx"
import { Users } from "./Users.tsx"

const PlatformAudit = () => <AuditTable pages={usePages(api.admin.audit, {})} />

const views = [
  { name: "overview", label: "Overview", View: Overview },
  { name: "engagement", label: "Engagement", View: Engagement },
  { name: "users", label: "Users", View: Users },
  { name: "audit", label: "Audit log", View: PlatformAudit }
]

export default function Admin() {
  const { view = "overview" } = useParams()
  const current = views.find(({ name }) => name === view)
  if (!useAccount().user.isPlatformAdmin)
    return (
      <Empty icon={Lock} title="Only platform admins see this" isPage>
        They run the whole server. Your workspace has its own Settings.
      </Empty>
    )
  if (!current) return <NotFound />
  return (
    <Page title="Admin" lead="The whole server, across its workspaces.">
      <Tabs
        label="Admin"
        tabs={views.map((it) => ({ label: it.label, href: `/admin/${it.name}`, isCurrent: it === current }))}
      />
      <current.View />
    </Page>
  )
}
