import { api, type SavedSuite } from "@vera/sdk/api"
import { Layers, X } from "lucide-react"
import { useState } from "react"
import { usePages } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useProject } from "../shell/place.ts"
import { TestName, TestPicker } from "../test/TestPicker.tsx"
import { Button } from "../ui/Button.tsx"
import { FormDialog } from "../ui/Dialog.tsx"
import { Field } from "../ui/Field.tsx"
import { count, plural } from "../ui/format.ts"
import { closeEditor, PlanList } from "./PlanList.tsx"

const SuiteDialog = ({ suite }: { suite: SavedSuite | undefined }) => {
  const [{ projectId }, write] = [useProject(), useWrite()]
  const [testIds, setTestIds] = useState(suite?.testIds ?? [])
  // Each name is a request.
  const [mostShown, setMostShown] = useState(20)
  return (
    <FormDialog
      title={suite ? "Edit suite" : "New suite"}
      submit="Save"
      onClose={closeEditor}
      onSubmit={(form) => {
        const fields = { name: form.text("name"), tags: form.list("tags"), testIds }
        return suite
          ? write(api.suites.update, { suiteId: suite.id, ...fields })
          : write(api.suites.create, { projectId, ...fields })
      }}
    >
      <Field name="name" label="Name" defaultValue={suite?.name} />
      <Field
        name="tags"
        label="Tags"
        placeholder="smoke, checkout"
        defaultValue={suite?.tags.join(", ")}
        hint="It holds every test with one of these, now and later"
      />
      <fieldset className="field">
        <legend>And these tests</legend>
        <TestPicker
          label="Add a test"
          projectId={projectId}
          onPick={(id) => setTestIds([...new Set([id, ...testIds])])}
        />
        <ul className="picked">
          {testIds.slice(0, mostShown).map((testId) => (
            <li key={testId}>
              <span className="grow">
                <TestName testId={testId} />
              </span>
              <Button
                look="quiet"
                icon={X}
                aria-label="Remove"
                onClick={() => setTestIds(testIds.filter((it) => it !== testId))}
              />
            </li>
          ))}
        </ul>
        {testIds.length > mostShown && (
          <Button onClick={() => setMostShown(mostShown + 50)}>Show more of {count(testIds.length)}</Button>
        )}
      </fieldset>
    </FormDialog>
  )
}

export const Suites = () => {
  const write = useWrite()
  return (
    <PlanList
      noun="suite"
      icon={Layers}
      meaning="A suite runs saved tests together, by tag or by name, and gives one verdict."
      pages={usePages(api.suites.list, { projectId: useProject().id })}
      summaryOf={({ tags, testIds }) =>
        [tags.length > 0 && `Tagged ${tags.join(" or ")}`, testIds.length > 0 && plural(testIds.length, "picked test")]
          .filter(Boolean)
          .join(", and ") || "Empty"
      }
      run={(suiteId, environment) => write(api.suites.run, { suiteId, environment })}
      remove={(suiteId) => write(api.suites.remove, { suiteId })}
      editor={(suite) => <SuiteDialog key={suite?.id} suite={suite} />}
    />
  )
}
