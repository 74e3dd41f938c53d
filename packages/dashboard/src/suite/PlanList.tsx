import { api, type SuiteRun } from "@vera/sdk/api"
import { type LucideIcon, Plus } from "lucide-react"
import { type ReactNode, useCallback, useState } from "react"
import { Link } from "wouter"
import { type Pages, usePeek } from "../data/useRead.ts"
import { whileAnyRuns } from "../run/RunTable.tsx"
import { StartButton } from "../run/StartButton.tsx"
import { setParams, useAddressWith, useParam } from "../shell/Navigation.tsx"
import { useProject, useWorkspace } from "../shell/place.ts"
import { Button } from "../ui/Button.tsx"
import { Empty } from "../ui/Empty.tsx"
import { RemoveButton } from "../ui/RemoveButton.tsx"
import { Status } from "../ui/Status.tsx"
import { byId, PagedTable } from "../ui/Table.tsx"
import { Time } from "../ui/Time.tsx"

export const closeEditor = () => setParams({ edit: undefined })

export const NewButton = ({ noun }: { noun: string }) =>
  useWorkspace().can("member") && (
    <Button look="primary" icon={Plus} onClick={() => setParams({ edit: "new" })}>
      New {noun}
    </Button>
  )

/** Draws the dialog that the URL's `edit` asks for: of a new item, or of the one with that id. */
export const Editing = <Item extends { readonly id: string }>(props: {
  pages: Pages<Item>
  children: (item: Item | undefined) => ReactNode
}) => {
  const [edit] = useParam("edit")
  const item = props.pages.items?.find(({ id }) => id === edit)
  return (item || edit === "new") && props.children(item)
}

/** Each costs a request, so it is read once its row has come into view. */
const LastRun = ({ subject }: { subject: string }) => {
  const { projectId, path } = useProject()
  const [isSeen, setIsSeen] = useState(false)
  const watch = useCallback((element: HTMLDivElement) => {
    const observer = new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && setIsSeen(true))
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  const run = usePeek(api.suiteRuns.list, isSeen && { projectId, subject, limit: 1 }, {
    everyMs: ({ items }) => whileAnyRuns(items)
  }).data?.items[0]
  return run ? (
    <Link className="last-run" href={`${path}/suite-runs?subject=${subject}`}>
      <Status status={run.status} /> <Time at={run.createdAt} />
    </Link>
  ) : (
    <div ref={watch} />
  )
}

/** Suites, chains and actor scenarios are listed, run and deleted alike. */
export const PlanList = <Item extends { readonly id: string; readonly name: string }>(props: {
  noun: string
  icon: LucideIcon
  meaning: string
  pages: Pages<Item>
  summaryOf: (item: Item) => string
  run: (id: string, environment: string | undefined) => Promise<SuiteRun>
  remove: (id: string) => Promise<unknown>
  editor: (item: Item | undefined) => ReactNode
}) => {
  const { noun, pages } = props
  const [{ can }, addressWith] = [useWorkspace(), useAddressWith()]
  return (
    <>
      <PagedTable
        label={`${noun}s`}
        pages={pages}
        keyOf={byId}
        hrefOf={({ id }) => addressWith("edit", id)}
        columns={[
          {
            header: "Name",
            kind: "main",
            cell: (item) => (
              <>
                {item.name}
                <small>{props.summaryOf(item)}</small>
              </>
            )
          },
          { header: "Last run", kind: "detail", cell: ({ id }) => <LastRun subject={id} /> },
          can("member") && {
            header: "Actions",
            kind: "actions",
            cell: ({ id, name }) => (
              <>
                <StartButton name={name} start={(environment) => props.run(id, environment)} />
                <RemoveButton
                  name={name}
                  consequence="Its schedules go with it. Its tests and runs stay."
                  onConfirm={() => props.remove(id)}
                />
              </>
            )
          }
        ]}
        empty={
          <Empty icon={props.icon} title={`No ${noun}s yet`}>
            {props.meaning} Choose “New {noun}” to make one.
          </Empty>
        }
      />
      <Editing pages={pages}>{props.editor}</Editing>
    </>
  )
}
