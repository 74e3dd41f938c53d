import { Autocomplete } from "@base-ui/react/autocomplete"
import { api, type TestSummary } from "@vera/sdk/api"
import { useState } from "react"
import { usePeek } from "../data/useRead.ts"

/** Searches a project's saved tests, and empties itself after each pick. */
export const TestPicker = (props: { label: string; projectId: string; onPick: (testId: string) => void }) => {
  const [search, setSearch] = useState("")
  const { data, error } = usePeek(api.tests.list, { projectId: props.projectId, search, limit: 20 })
  return (
    <Autocomplete.Root
      mode="none"
      openOnInputClick
      autoHighlight
      items={data?.items ?? []}
      value={search}
      onValueChange={(value, { reason }) => setSearch(reason === "item-press" ? "" : value)}
    >
      <Autocomplete.Input className="picker" aria-label={props.label} placeholder={`${props.label}…`} maxLength={200} />
      <Autocomplete.Portal>
        <Autocomplete.Positioner className="menu-place" sideOffset={4} align="start">
          <Autocomplete.Popup className="menu picker-menu">
            <Autocomplete.Empty>
              <p className="menu-item muted">{error?.message ?? "No saved test matches."}</p>
            </Autocomplete.Empty>
            <Autocomplete.List aria-label="Tests">
              {({ id, name }: TestSummary) => (
                <Autocomplete.Item key={id} value={name} className="menu-item" onClick={() => props.onPick(id)}>
                  <span className="truncate">{name}</span>
                </Autocomplete.Item>
              )}
            </Autocomplete.List>
          </Autocomplete.Popup>
        </Autocomplete.Positioner>
      </Autocomplete.Portal>
    </Autocomplete.Root>
  )
}

export const TestName = ({ testId }: { testId: string }) => {
  const { data, error } = usePeek(api.tests.get, { testId })
  return error ? <span className="tone-bad">{error.message}</span> : (data?.name ?? "…")
}
