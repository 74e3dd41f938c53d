import { Server } from "lucide-react"
import { useWorkspace } from "../../shell/place.ts"
import { Copyable } from "../../ui/Copyable.tsx"
import { Empty } from "../../ui/Empty.tsx"
import { Page } from "../../ui/Page.tsx"
import { NewTokenButton } from "./NewTokenButton.tsx"
import { TokenTable } from "./TokenTable.tsx"

const usage = (token: string) => (
  <>
    <p>On the machine that is to run the tests:</p>
    <Copyable text={`npx vera-agent login --url ${location.origin} --token ${token}\nnpx vera-agent start`} />
  </>
)

export default function Agents() {
  const isAdmin = useWorkspace().can("admin")
  return (
    <Page
      title="Agents"
      lead="An agent runs queued tests on a machine of your own, where it can reach localhost and private networks."
      actions={isAdmin && <NewTokenButton label="New agent" kind="agent" usage={usage} />}
    >
      <TokenTable
        label="Agents"
        kind="agent"
        empty={
          <Empty icon={Server} title="No agents">
            {isAdmin ? "Create one" : "An admin can create one"}, then set an environment to run on an agent.
          </Empty>
        }
      />
    </Page>
  )
}
