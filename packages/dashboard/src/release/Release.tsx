import { api, Commit } from "@vera/sdk/api"
import * as Schema from "effect/Schema"
import { Rocket } from "lucide-react"
import { useParams } from "wouter"
import { navigate } from "wouter/use-browser-location"
import { useRead } from "../data/useRead.ts"
import { NotFound } from "../shell/Boundary.tsx"
import { useProject } from "../shell/place.ts"
import { Copyable } from "../ui/Copyable.tsx"
import { Empty } from "../ui/Empty.tsx"
import { Select } from "../ui/Field.tsx"
import { Page } from "../ui/Page.tsx"
import { Verdict } from "./Verdict.tsx"

const day = new Intl.DateTimeFormat("en", { dateStyle: "medium" })

export default function Release() {
  const { projectId, path } = useProject()
  const { items } = useRead(api.releases.list, { projectId })
  const { commit = items[0]?.commit } = useParams()
  if (commit && !Schema.is(Commit)(commit)) return <NotFound>A release is named by its commit's full hash.</NotFound>
  const options = items.map(
    (it) => [it.commit, `${it.commit.slice(0, 7)} · ${day.format(new Date(it.createdAt))}`] as const
  )
  return (
    <Page
      title="Release"
      lead="Whether a commit can ship, by the results, issues and quarantine of this moment."
      actions={
        commit && (
          <Select
            aria-label="Commit"
            value={commit}
            options={items.some((it) => it.commit === commit) ? options : [[commit, commit.slice(0, 7)], ...options]}
            onChange={({ target }) => navigate(`${path}/release/${target.value}`)}
          />
        )
      }
    >
      {commit ? (
        <Verdict commit={commit} />
      ) : (
        <Empty
          icon={Rocket}
          title="No release was checked yet"
          action={<Copyable text="npx vera-agent release-check --base v1.0.0" />}
        >
          Run this on a clean checkout of the commit, with the tag of your last release.
        </Empty>
      )}
    </Page>
  )
}
