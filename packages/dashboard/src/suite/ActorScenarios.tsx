import { type ActorScenario, api, invalidInput } from "@vera/sdk/api"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { Plus, Users } from "lucide-react"
import { usePages } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { type Draft, newStep } from "../editor/actions.ts"
import { StepList } from "../editor/StepList.tsx"
import { useEnvironments } from "../project/useEnvironments.ts"
import { useProject } from "../shell/place.ts"
import { TestName, TestPicker } from "../test/TestPicker.tsx"
import { Button } from "../ui/Button.tsx"
import { FormDialog } from "../ui/Dialog.tsx"
import { Field, SelectField } from "../ui/Field.tsx"
import { OrderedList, useOrdered } from "../ui/OrderedList.tsx"
import { closeEditor, PlanList } from "./PlanList.tsx"
import { VariablesField } from "./VariablesField.tsx"

const meaning =
  "An actor scenario tells one story with several roles, such as a buyer who orders and an admin who refunds."

/** A saved test, or steps of its own that are still being typed. */
interface Stage {
  readonly role: string | null
  readonly variables?: Draft | undefined
  readonly testId?: string
  readonly name?: string
  readonly steps?: unknown
}

const StageFields = ({ stage, onChange }: { stage: Stage; onChange: (stage: Stage) => void }) => {
  const roles = new Set([...useEnvironments().flatMap((it) => it.roles), ...(stage.role ? [stage.role] : [])])
  return (
    <>
      {stage.testId && (
        <strong>
          <TestName testId={stage.testId} />
        </strong>
      )}
      <div className="fields">
        {!stage.testId && (
          <Field
            label="Stage name"
            value={stage.name}
            onChange={({ target }) => onChange({ ...stage, name: target.value })}
          />
        )}
        <SelectField
          label="Runs as"
          value={stage.role ?? ""}
          options={[["", "Nobody"], ...roles]}
          onChange={({ target }) => onChange({ ...stage, role: target.value || null })}
        />
        <VariablesField value={stage.variables} onChange={(variables) => onChange({ ...stage, variables })} />
      </div>
      {!stage.testId && (
        <StepList
          label="Steps"
          path="steps"
          problems={[]}
          steps={stage.steps}
          onChange={(steps) => onChange({ ...stage, steps })}
        />
      )}
    </>
  )
}

const ScenarioDialog = ({ scenario }: { scenario: ActorScenario | undefined }) => {
  const [{ projectId }, write] = [useProject(), useWrite()]
  const list = useOrdered<Stage>(scenario?.stages ?? [])
  return (
    <FormDialog
      isWide
      title={scenario ? "Edit actor scenario" : "New actor scenario"}
      lead={meaning}
      submit="Save"
      onClose={closeEditor}
      onSubmit={async (form) => {
        if (list.items.length === 0) throw new Error("Add at least one stage.")
        const typed = { projectId, name: form.text("name"), stages: list.items }
        const input = Either.getOrThrowWith(
          Schema.validateEither(api.actorScenarios.create.input, { onExcessProperty: "error" })(typed),
          invalidInput
        )
        const { name, stages } = input
        await (scenario
          ? write(api.actorScenarios.update, { actorScenarioId: scenario.id, name, stages })
          : write(api.actorScenarios.create, input))
      }}
    >
      <Field name="name" label="Name" defaultValue={scenario?.name} />
      <OrderedList list={list} noun="stage">
        {(stage, _, replace) => <StageFields stage={stage} onChange={replace} />}
      </OrderedList>
      <div className="row">
        <TestPicker label="Add a test" projectId={projectId} onPick={(testId) => list.add({ role: null, testId })} />
        <Button
          icon={Plus}
          onClick={() => list.add({ role: null, name: `Stage ${list.items.length + 1}`, steps: [newStep("goto")] })}
        >
          Add steps
        </Button>
      </div>
    </FormDialog>
  )
}

export const ActorScenarios = () => {
  const write = useWrite()
  return (
    <PlanList
      noun="actor scenario"
      icon={Users}
      meaning={meaning}
      pages={usePages(api.actorScenarios.list, { projectId: useProject().id })}
      summaryOf={({ stages }) => stages.map(({ role }) => role ?? "nobody").join(" → ")}
      run={(actorScenarioId, environment) => write(api.actorScenarios.run, { actorScenarioId, environment })}
      remove={(actorScenarioId) => write(api.actorScenarios.remove, { actorScenarioId })}
      editor={(scenario) => <ScenarioDialog key={scenario?.id} scenario={scenario} />}
    />
  )
}
