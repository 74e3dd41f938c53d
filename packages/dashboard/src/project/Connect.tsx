import "./project.css"
import { api } from "@vera/sdk/api"
import { KeyRound } from "lucide-react"
import { useState } from "react"
import { Link } from "wouter"
import { useWrite } from "../data/useWrite.ts"
import { useProject } from "../shell/place.ts"
import { Button } from "../ui/Button.tsx"
import { Copyable } from "../ui/Copyable.tsx"
import { Notice } from "../ui/Notice.tsx"
import { Page } from "../ui/Page.tsx"

export const ConnectSteps = () => {
  const [{ projectId, path }, write] = [useProject(), useWrite()]
  const [token, setToken] = useState<string>()
  const makeToken = async () =>
    setToken((await write(api.tokens.create, { kind: "personal", name: "Command line" })).token)
  return (
    <>
      {!isSecureContext && (
        <Notice tone="warn">
          The command line sends a token only to https or localhost. Put this server behind https first.
        </Notice>
      )}
      <ol className="guide">
        <li>
          <h2>Install Vera in your repository</h2>
          <Copyable text="npm install -D path/to/release/vera-agent-0.0.0.tgz" />
          <small>
            Vera is not on npm yet. In a clone of Vera, <code>npm run pack</code> writes this file.
          </small>
        </li>
        <li>
          <h2>Connect it to this project</h2>
          {token ? (
            <>
              <Copyable
                label="init command"
                text={`npx vera-agent init --url ${location.origin} --token ${token} --project ${projectId}`}
              />
              <small>The token acts as you, and is shown only this once. It is kept outside the repository.</small>
            </>
          ) : (
            <div>
              <Button look="primary" icon={KeyRound} onClick={makeToken}>
                Create a token
              </Button>
            </div>
          )}
        </li>
        <li>
          <h2>Run your tests</h2>
          <Copyable text="npx vera-agent test" />
          <small>
            It runs your Playwright suite as it is. With no suite yet,{" "}
            <Link href={`${path}/tests/new`}>write a test here</Link>.
          </small>
        </li>
      </ol>
    </>
  )
}

export default function Connect() {
  return (
    <Page title="Connect a repository" lead="Each teammate does this once, with a token of their own." isNarrow>
      <ConnectSteps />
    </Page>
  )
}
