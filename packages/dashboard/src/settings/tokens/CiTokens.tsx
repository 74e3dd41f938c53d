import { KeyRound } from "lucide-react"
import { useWorkspace } from "../../shell/place.ts"
import { Copyable } from "../../ui/Copyable.tsx"
import { Empty } from "../../ui/Empty.tsx"
import { Page, Section } from "../../ui/Page.tsx"
import { NewTokenButton } from "./NewTokenButton.tsx"
import { TokenTable } from "./TokenTable.tsx"

const inRepository = (token: string) => (
  <>
    <p>To connect a repository, run this in it:</p>
    <Copyable text={`npx vera-agent init --url ${location.origin} --token ${token}`} />
  </>
)

const inCi = () => (
  <p>
    Keep it as the secret <code>VERA_TOKEN</code> of your CI, and set <code>VERA_API_URL</code> to{" "}
    <code>{location.origin}</code>.
  </p>
)

export default function CiTokens() {
  return (
    <Page title="CI Tokens" lead="A token lets the CLI, CI and coding agents call this workspace.">
      <Section
        title="Personal tokens"
        lead="Each acts as its owner, and stops working when they leave."
        actions={<NewTokenButton label="New personal token" kind="personal" usage={inRepository} />}
      >
        <TokenTable
          label="Personal tokens"
          kind="personal"
          empty={
            <Empty icon={KeyRound} title="No personal tokens">
              Make one for your own machine.
            </Empty>
          }
        />
      </Section>
      {useWorkspace().can("admin") && (
        <Section
          title="Workspace tokens"
          lead="These belong to nobody, so a pipeline outlasts its author."
          actions={<NewTokenButton label="New workspace token" kind="workspace" usage={inCi} />}
        >
          <TokenTable
            label="Workspace tokens"
            kind="workspace"
            empty={
              <Empty icon={KeyRound} title="No workspace tokens">
                Make one for each pipeline.
              </Empty>
            }
          />
        </Section>
      )}
    </Page>
  )
}
