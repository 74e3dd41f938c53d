import { api, type SavedTest } from "@vera/sdk/api"
import { diffLines } from "diff"
import { Undo2 } from "lucide-react"
import { stringify } from "yaml"
import { usePages, usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { setParams, useParam } from "../shell/Navigation.tsx"
import { useWorkspace } from "../shell/place.ts"
import { Button } from "../ui/Button.tsx"
import { Loaded } from "../ui/Loaded.tsx"
import { Section } from "../ui/Page.tsx"
import { ShowMore } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"
import { toast } from "../ui/toast.tsx"

const Diff = ({ before, after }: { before: string; after: string }) => {
  // A diff takes quadratic time, so two long texts with little in common are shown whole.
  const parts = diffLines(before, after, { timeout: 500 }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false }
  ]
  return (
    <pre className="diff">
      {[...parts.entries()].map(([at, { value, added, removed }]) => {
        const [Tag, sign] = added
          ? (["ins", "+"] as const)
          : removed
            ? (["del", "-"] as const)
            : (["span", " "] as const)
        return <Tag key={at}>{value.replace(/\n$/, "").replace(/^/gm, `${sign} `)}</Tag>
      })}
    </pre>
  )
}

const Change = ({ test, revision }: { test: SavedTest; revision: number }) => {
  const [write, { can }, testId] = [useWrite(), useWorkspace(), test.id]
  const version = usePeek(api.tests.version, { testId, revision })
  const before = usePeek(api.tests.version, revision > 1 && { testId, revision: revision - 1 })
  return (
    <Loaded query={{ data: (revision === 1 || before.data) && version.data, error: version.error ?? before.error }}>
      {({ definition }) => {
        const restore = async () => {
          await write(api.tests.update, {
            testId,
            revision: test.revision,
            definition,
            note: `Restored version ${revision}`
          })
          setParams({ version: undefined })
          toast(`Restored version ${revision}`)
        }
        return (
          <Section
            title={revision > 1 ? `Changes in version ${revision}` : "Version 1"}
            actions={
              can("member") &&
              revision < test.revision && (
                <Button icon={Undo2} onClick={restore}>
                  Restore this version
                </Button>
              )
            }
          >
            <Diff before={before.data ? stringify(before.data.definition) : ""} after={stringify(definition)} />
          </Section>
        )
      }}
    </Loaded>
  )
}

export const Versions = ({ test }: { test: SavedTest }) => {
  const pages = usePages(api.tests.versions, { testId: test.id })
  const [wanted, setWanted] = useParam("version")
  const shown = Number(wanted ?? test.revision)
  return (
    <div className="versions">
      <div className="stack">
        <Loaded query={{ data: pages.items, error: pages.error }}>
          {(versions) => (
            <ol aria-label="Versions">
              {versions.map(({ revision, author, note, createdAt }) => (
                <li key={revision}>
                  <button type="button" aria-current={revision === shown} onClick={() => setWanted(`${revision}`)}>
                    <strong>Version {revision}</strong>
                    {note && <span>{note}</span>}
                    <small>
                      {author}, <Time at={createdAt} />
                    </small>
                  </button>
                </li>
              ))}
            </ol>
          )}
        </Loaded>
        <ShowMore pages={pages} />
      </div>
      <Change key={shown} test={test} revision={shown} />
    </div>
  )
}
