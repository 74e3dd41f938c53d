import { api, CoverageKind } from "@vera/sdk/api"
import { ChevronRight, Folder, Map as MapIcon, Plus } from "lucide-react"
import { Fragment } from "react"
import { Link } from "wouter"
import { usePages, usePeek } from "../data/useRead.ts"
import { Proposals } from "../proposal/Proposals.tsx"
import { useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Copyable } from "../ui/Copyable.tsx"
import { DialogButton } from "../ui/Dialog.tsx"
import { Empty } from "../ui/Empty.tsx"
import { SearchFilter } from "../ui/filters.tsx"
import { count } from "../ui/format.ts"
import { Loaded } from "../ui/Loaded.tsx"
import { Notice } from "../ui/Notice.tsx"
import { Page } from "../ui/Page.tsx"
import { PagedTable } from "../ui/Table.tsx"
import { CellDialog } from "./CellDialog.tsx"
import { CoverageBadge, kinds } from "./coverageLooks.tsx"
import { JourneyDialog, RuleDialog } from "./editors.tsx"
import { Tallies } from "./Tallies.tsx"
import { Treemap } from "./Treemap.tsx"
import "./coverage.css"

const mostTiles = 120

export default function Coverage() {
  const { projectId, path } = useProject()
  const mayWrite = useWorkspace().can("member")
  const [kind = "files"] = useParam("kind", CoverageKind.literals)
  const [[folder], [search], [key, setKey]] = [useParam("folder"), useParam("q"), useParam("cell")]
  const input = { projectId, kind, folder, search }
  const map = usePeek(api.coverage.map, { ...input, limit: mostTiles })
  const pages = usePages(api.coverage.map, { ...input, limit: 25 })
  const hrefWith = (query: Record<string, string | undefined>) =>
    `${path}/coverage?${new URLSearchParams(Object.entries({ kind, ...query }).flatMap(([name, it]) => (it ? [[name, it]] : [])))}`
  const hrefOf = ({ isFolder, key }: { isFolder: boolean; key: string }) =>
    hrefWith(isFolder ? { folder: key } : { folder, q: search, cell: key })
  const trail = folder?.split("/") ?? []
  const Editor = kind === "journeys" ? JourneyDialog : kind === "rules" ? RuleDialog : undefined
  return (
    <Page title="Coverage map" lead="What the default branch's tests reach. The gaps come first.">
      <Loaded query={map}>
        {({ tallies, items, total, commit }) => (
          <>
            <Tallies tallies={tallies} current={kind} hrefOf={(it) => hrefWith({ kind: it })} />
            <div className="row">
              <nav className="row grow coverage-trail" aria-label="Folders">
                <Link href={hrefWith({})}>{kinds[kind].label}</Link>
                {[...trail.entries()].map(([at, name]) => (
                  <Fragment key={at}>
                    <ChevronRight />
                    <Link href={hrefWith({ folder: trail.slice(0, at + 1).join("/") })}>{name}</Link>
                  </Fragment>
                ))}
              </nav>
              <SearchFilter label={`Search ${kinds[kind].label.toLowerCase()}`} />
              {mayWrite && Editor && (
                <DialogButton icon={Plus} dialog={(close) => <Editor onClose={close} />}>
                  New {kind.slice(0, -1)}
                </DialogButton>
              )}
            </div>
            {kind === "files" && total > 0 && !commit && (
              <Notice tone="warn">
                Code that no test ran is not shown yet. Run <code>npx vera-agent test</code> on a clean checkout of the
                default branch.
              </Notice>
            )}
            {total === 0 ? (
              <Empty
                icon={MapIcon}
                title={search ? "Nothing matches" : `No ${kinds[kind].label.toLowerCase()} yet`}
                action={!search && kind === "files" && <Copyable text="npx vera-agent test" />}
              >
                {search ? "Try fewer letters." : kinds[kind].advice}
              </Empty>
            ) : (
              <>
                <Treemap cells={items} hrefOf={hrefOf} />
                <small>
                  {kinds[kind].legend}{" "}
                  {total > items.length && `The worst ${items.length} of ${count(total)} are drawn.`}
                </small>
                <PagedTable
                  label={kinds[kind].label}
                  pages={pages}
                  keyOf={(it) => it.key}
                  hrefOf={hrefOf}
                  columns={[
                    {
                      header: "Name",
                      kind: "main",
                      cell: (it) => (
                        <>
                          {it.isFolder && <Folder className="muted" />} {it.name} <small>{it.detail}</small>
                        </>
                      )
                    },
                    { header: "Status", cell: (it) => <CoverageBadge status={it.status} /> },
                    { header: "Tests", cell: (it) => count(it.tests) }
                  ]}
                />
              </>
            )}
          </>
        )}
      </Loaded>
      <Proposals />
      {key && <CellDialog kind={kind} cellKey={key} onClose={() => setKey(undefined)} />}
    </Page>
  )
}
