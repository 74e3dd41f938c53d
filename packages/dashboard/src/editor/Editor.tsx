import "./editor.css"
import { api, type SavedTest } from "@vera/sdk/api"
import { Play } from "lucide-react"
import { useMemo, useState } from "react"
import { useParams } from "wouter"
import { navigate } from "wouter/use-browser-location"
import { stringify } from "yaml"
import { usePeek, useRead } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { AddEnvironment, EnvironmentField } from "../project/EnvironmentField.tsx"
import { useEnvironments } from "../project/useEnvironments.ts"
import { setParams, useAddressWith, useParam } from "../shell/Navigation.tsx"
import { useProject } from "../shell/place.ts"
import { Badge } from "../ui/Badge.tsx"
import { Button } from "../ui/Button.tsx"
import { ConfirmButton } from "../ui/Dialog.tsx"
import { Field, TextField } from "../ui/Field.tsx"
import { Form } from "../ui/Form.tsx"
import { Notice } from "../ui/Notice.tsx"
import { Page } from "../ui/Page.tsx"
import { Tabs } from "../ui/Tabs.tsx"
import { toast } from "../ui/toast.tsx"
import { useSettled } from "../ui/useSettled.ts"
import { readDraft } from "./readDraft.ts"
import { TestForm } from "./TestForm.tsx"
import { Trial } from "./Trial.tsx"
import { useDraft } from "./useDraft.ts"

const blank = { name: "", steps: [{ action: "goto", url: "/" }] }
const toYaml = (value: unknown) => stringify(value, { aliasDuplicateObjects: false })

const Editor = ({ test }: { test?: SavedTest }) => {
  const [{ projectId, path }, write, addressWith] = [useProject(), useWrite(), useAddressWith()]
  const canRun = useEnvironments().length > 0
  const [[mode], [runId], [environment, setEnvironment]] = [
    useParam("mode", ["yaml"]),
    useParam("run"),
    useParam("environment")
  ]
  const kept = useDraft(test?.id ?? projectId, {
    text: toYaml(test?.definition ?? blank),
    revision: test?.revision ?? 0
  })
  const { draft, definition, problems: faults } = useMemo(() => readDraft(kept.text), [kept.text])
  const settled = useSettled(definition)
  const check = usePeek(
    api.tests.check,
    canRun && settled !== undefined && { projectId, definition: settled, environment }
  )
  const isChecked = settled === definition && check.data !== undefined && !check.isPlaceholderData
  const problems = definition ? (check.data?.problems ?? []) : faults
  const isYaml = mode === "yaml" || !draft
  const listed = problems.filter((it) => kept.isEdited && (isYaml || !/^(setup|steps|cleanup)\[/.test(it.path)))
  const [discards, setDiscards] = useState(0)

  const valid = () => {
    if (!definition) throw new Error(faults.map((it) => [it.path, it.message].filter(Boolean).join(": ")).join(". "))
    return definition
  }
  const save = async (note: string | undefined) => {
    const input = { definition: valid(), note }
    const saved = await (test
      ? write(api.tests.update, { testId: test.id, revision: kept.revision, ...input })
      : write(api.tests.create, { projectId, ...input }))
    kept.discard()
    toast(`Saved version ${saved.revision}`)
    navigate(`${path}/tests/${saved.id}`)
  }
  const tryOut = async (form: HTMLFormElement | null) => {
    if (!form?.reportValidity()) return
    const { id } = await write(api.scenarios.run, { projectId, definition: valid(), environment })
    setParams({ run: id, step: undefined, attempt: undefined })
  }
  const tab = (label: string, name: string) => ({
    label,
    href: addressWith("mode", name),
    isCurrent: isYaml === (name === "yaml")
  })
  return (
    <Page
      title={test ? "Edit" : "New test"}
      parent={test ? { label: test.name, href: `${path}/tests/${test.id}` } : { label: "Tests", href: `${path}/tests` }}
      badges={kept.isEdited && <Badge tone="warn">Not saved</Badge>}
      actions={
        kept.isEdited && (
          <ConfirmButton
            look="quiet"
            question="Discard your edits?"
            consequence="They have not been saved."
            confirm="Discard"
            onConfirm={async () => {
              kept.discard()
              setDiscards(discards + 1)
            }}
          >
            Discard edits
          </ConfirmButton>
        )
      }
    >
      {!canRun && <AddEnvironment />}
      {test && kept.revision !== test.revision && (
        <Notice
          tone="warn"
          action={<Button onClick={() => kept.change({ revision: test.revision })}>Keep my edits</Button>}
        >
          Version {test.revision} was saved while you were editing. Keep your edits to save over it, or discard them.
        </Notice>
      )}
      <Tabs label="Editors" isReplacing tabs={[tab("Form", "form"), tab("YAML", "yaml")]} />
      <Form
        submit="Save"
        onSubmit={(form) => save(form.optional("note"))}
        actions={
          canRun && (
            <Button icon={Play} onClick={({ currentTarget }) => tryOut(currentTarget.form)}>
              Run without saving
            </Button>
          )
        }
      >
        {isYaml ? (
          <TextField
            label="The test, as YAML or JSON"
            className="mono source"
            spellCheck={false}
            rows={20}
            value={kept.text}
            onChange={({ target }) => kept.change({ text: target.value })}
          />
        ) : (
          <TestForm
            key={`${discards} ${kept.revision}`}
            draft={draft}
            problems={problems}
            onChange={(next) => kept.change({ text: toYaml(next) })}
          />
        )}
        <div role="status" className="stack problems">
          {listed.map((it) => (
            <small key={it.path + it.message} className="tone-bad">
              {it.path && <code>{it.path}: </code>}
              {it.message}
            </small>
          ))}
          {check.error && <small className="tone-bad">{check.error.message}</small>}
          {isChecked && problems.length === 0 && <small className="tone-good">These steps are valid.</small>}
        </div>
        <div className="fields">
          {canRun && (
            <EnvironmentField
              value={environment ?? ""}
              hint="Where the steps are checked and tried"
              onChange={({ target }) => setEnvironment(target.value)}
            />
          )}
          <Field name="note" label="Note" hint="Why it changed. The list of versions shows it" />
        </div>
      </Form>
      {runId && <Trial key={runId} runId={runId} />}
    </Page>
  )
}

const OfSavedTest = ({ testId }: { testId: string }) => <Editor test={useRead(api.tests.get, { testId })} />

export default function EditorPage() {
  const { testId } = useParams()
  return testId ? <OfSavedTest key={testId} testId={testId} /> : <Editor />
}
