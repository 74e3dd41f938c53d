import { Autocomplete } from "@base-ui/react/autocomplete"
import { Dialog } from "@base-ui/react/dialog"
import { api, type Project } from "@vera/sdk/api"
import { CircleDot, FlaskConical, Folder, type LucideIcon, Plus } from "lucide-react"
import { useState } from "react"
import { navigate } from "wouter/use-browser-location"
import { usePeek } from "../data/useRead.ts"
import { themeCommands } from "./AccountMenu.tsx"
import { useWorkspace } from "./place.ts"
import { useDestinations } from "./useDestinations.ts"

interface Command {
  readonly label: string
  readonly icon: LucideIcon
  readonly hint?: string
  readonly run: () => void
}

const goTo = (href: string, label: string, icon: LucideIcon, hint: string): Command => ({
  label,
  icon,
  hint,
  run: () => navigate(href)
})

export default function Palette(props: {
  projectId: string | undefined
  projects: ReadonlyArray<Project>
  onClose: () => void
}) {
  const { projectId, projects, onClose } = props
  const workspace = useWorkspace()
  const path = `${workspace.path}/p/${projectId}`
  const [text, setText] = useState("")
  const search = text.trim()
  const query = projectId !== undefined && search !== "" && { projectId, search, limit: 6 }
  const [tests, issues] = [usePeek(api.tests.list, query), usePeek(api.issues.list, query)]
  const { inProject, others } = useDestinations(projectId)
  const fixed: Array<Command> = [
    ...[...inProject, ...others].map((it) => goTo(it.href, it.label, it.icon, `G then ${it.shortcut.toUpperCase()}`)),
    ...(projectId && workspace.can("member") ? [goTo(`${path}/tests/new`, "New test", Plus, "")] : []),
    ...projects.map(({ id, name }) => goTo(`${workspace.path}/p/${id}`, name, Folder, "Project")),
    ...themeCommands
  ]
  const commands = [
    ...fixed.filter(({ label }) => label.toLowerCase().includes(search.toLowerCase())),
    ...(tests.data?.items ?? []).map(({ id, name }) => goTo(`${path}/tests/${id}`, name, FlaskConical, "Test")),
    ...(issues.data?.items ?? []).map(({ id, title }) => goTo(`${path}/issues/${id}`, title, CircleDot, "Issue"))
  ]
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog palette" aria-label="Command palette">
          <Autocomplete.Root
            inline
            open
            mode="none"
            autoHighlight="always"
            keepHighlight
            items={commands}
            value={text}
            onValueChange={(value, { reason }) => reason !== "item-press" && setText(value)}
          >
            <Autocomplete.Input aria-label="Search" placeholder="Go to a page, a test or an issue…" maxLength={200} />
            <Autocomplete.Empty>
              <p className="muted">Nothing matches.</p>
            </Autocomplete.Empty>
            <Autocomplete.List aria-label="Results">
              {(command: Command, index: number) => (
                <Autocomplete.Item
                  key={index}
                  value={command}
                  className="menu-item"
                  onClick={() => {
                    onClose()
                    command.run()
                  }}
                >
                  <command.icon />
                  <span className="truncate grow">{command.label}</span>
                  <small>{command.hint}</small>
                </Autocomplete.Item>
              )}
            </Autocomplete.List>
          </Autocomplete.Root>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
