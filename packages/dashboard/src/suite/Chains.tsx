import { api, type Chain } from "@vera/sdk/api"
import { isNonEmptyReadonlyArray } from "effect/Array"
import { Link2 } from "lucide-react"
import { useState } from "react"
import { usePages, usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useProject } from "../shell/place.ts"
import { TestName, TestPicker } from "../test/TestPicker.tsx"
import { FormDialog } from "../ui/Dialog.tsx"
import { Field, Select } from "../ui/Field.tsx"
import { plural } from "../ui/format.ts"
import { OrderedList, useOrdered } from "../ui/OrderedList.tsx"
import { closeEditor, PlanList } from "./PlanList.tsx"
import { VariablesField } from "./VariablesField.tsx"

const meaning = "A chain runs tests of any project in turn. Each receives the values that those before it stored."

const ChainDialog = ({ chain }: { chain: Chain | undefined }) => {
  const write = useWrite()
  const [projectId, setProjectId] = useState(useProject().id)
  const projects = usePeek(api.projects.list, { limit: 200 }).data?.items ?? []
  const list = useOrdered(chain?.stages ?? [])
  return (
    <FormDialog
      isWide
      title={chain ? "Edit chain" : "New chain"}
      lead={meaning}
      submit="Save"
      onClose={closeEditor}
      onSubmit={async (form) => {
        if (!isNonEmptyReadonlyArray(list.items)) throw new Error("Add at least one test.")
        const fields = { name: form.text("name"), stages: list.items }
        await (chain ? write(api.chains.update, { chainId: chain.id, ...fields }) : write(api.chains.create, fields))
      }}
    >
      <Field name="name" label="Name" defaultValue={chain?.name} />
      <OrderedList list={list} noun="stage">
        {(stage, _, replace) => (
          <>
            <strong>
              <TestName testId={stage.testId} />
            </strong>
            <div className="fields">
              <Field
                label="Environment"
                placeholder="The run's"
                value={stage.environment ?? ""}
                onChange={({ target }) => replace({ ...stage, environment: target.value || undefined })}
              />
              <VariablesField value={stage.variables} onChange={(variables) => replace({ ...stage, variables })} />
            </div>
          </>
        )}
      </OrderedList>
      <div className="row">
        {projects.length > 1 && (
          <Select
            aria-label="From the project"
            value={projectId}
            options={projects.map(({ id, name }) => [id, name])}
            onChange={({ target }) => setProjectId(target.value)}
          />
        )}
        <TestPicker
          key={projectId}
          label="Add a test"
          projectId={projectId}
          onPick={(testId) => list.add({ testId })}
        />
      </div>
    </FormDialog>
  )
}

export const Chains = () => {
  const write = useWrite()
  return (
    <PlanList
      noun="chain"
      icon={Link2}
      meaning={meaning}
      pages={usePages(api.chains.list, {})}
      summaryOf={({ stages }) => plural(stages.length, "stage")}
      run={(chainId, environment) => write(api.chains.run, { chainId, environment })}
      remove={(chainId) => write(api.chains.remove, { chainId })}
      editor={(chain) => <ChainDialog key={chain?.id} chain={chain} />}
    />
  )
}
