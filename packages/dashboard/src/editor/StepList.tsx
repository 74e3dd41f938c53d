import "./editor.css"
import { Plus, X } from "lucide-react"
import { useState } from "react"
import { Button } from "../ui/Button.tsx"
import { SelectField } from "../ui/Field.tsx"
import { Menu } from "../ui/Menu.tsx"
import { OrderedList, useOrdered } from "../ui/OrderedList.tsx"
import { actions, blankOf, type Draft, isDraft, newStep, withField } from "./actions.ts"
import { ValueField } from "./ValueField.tsx"

export type Problems = ReadonlyArray<{ readonly path: string; readonly message: string }>

interface Place {
  /** As problems name it, such as `steps[2]`. */
  readonly path: string
  readonly problems: Problems
}

const StepFields = ({ step, path, problems, onChange }: Place & { step: Draft; onChange: (step: Draft) => void }) => {
  const action = String(step.action)
  const { fields = [], description } = actions.get(action) ?? {}
  // A field stays while it is empty, until it is taken away.
  const [added, setAdded] = useState(() => Object.keys(step))
  const shown = fields.filter(({ name, isRequired }) => isRequired || name in step || added.includes(name))
  const set = (name: string) => (value: unknown) => onChange(withField(step, name, value))
  const own = problems.filter((it) => it.path.startsWith(path) && !/^\.(steps|else)\[/.test(it.path.slice(path.length)))
  return (
    <>
      <div className="step-fields">
        <SelectField
          label="Action"
          title={description}
          value={action}
          options={[...new Set([...actions.keys(), action])]
            .filter((it) => it !== "unconverted" || it === action)
            .sort()}
          onChange={({ target }) => {
            const next = newStep(target.value, step)
            setAdded(Object.keys(next))
            onChange(next)
          }}
        />
        {shown.map(
          (field) =>
            field.kind !== "steps" && (
              <div key={`${action}.${field.name}`} className="step-value" data-kind={field.kind}>
                <ValueField field={field} value={step[field.name]} onChange={set(field.name)} />
                {!field.isRequired && (
                  <Button
                    look="quiet"
                    icon={X}
                    aria-label={`Remove ${field.label.toLowerCase()}`}
                    onClick={() => {
                      setAdded(added.filter((it) => it !== field.name))
                      set(field.name)(undefined)
                    }}
                  />
                )}
              </div>
            )
        )}
        <Menu
          trigger={<Button look="quiet" icon={Plus} aria-label="Add a field" />}
          items={fields.map(
            (field) =>
              !shown.includes(field) && {
                label: field.label,
                run: () => {
                  setAdded([...added, field.name])
                  set(field.name)(blankOf(field))
                }
              }
          )}
        />
      </div>
      {own.map((it) => (
        <small key={it.path + it.message} className="tone-bad">
          {it.path.slice(path.length + 1).replace(/.$/, "$&: ")}
          {it.message}
        </small>
      ))}
      {shown.map(
        ({ kind, name, label }) =>
          kind === "steps" && (
            <StepList
              key={`${action}.${name}`}
              label={label}
              path={`${path}.${name}`}
              problems={problems}
              steps={step[name]}
              onChange={set(name)}
            />
          )
      )}
    </>
  )
}

/** It owns the order of its steps once it is drawn: give it a new `key` to replace them. */
export const StepList = (props: Place & { label: string; steps: unknown; onChange: (steps: Array<Draft>) => void }) => {
  const { label, path, problems } = props
  const list = useOrdered(
    Array.isArray(props.steps) ? props.steps.map((it) => (isDraft(it) ? it : {})) : [],
    props.onChange
  )
  return (
    <fieldset className="steps">
      <legend>{label}</legend>
      <OrderedList list={list} noun="step">
        {(step, at, onChange) => (
          <StepFields step={step} path={`${path}[${at}]`} problems={problems} onChange={onChange} />
        )}
      </OrderedList>
      <div className="row">
        {["goto", "click", "fill", "expect"].map((action) => (
          <Button key={action} icon={Plus} aria-label={`Add ${action}`} onClick={() => list.add(newStep(action))}>
            {action}
          </Button>
        ))}
        <small>Any step can be changed to another action.</small>
      </div>
    </fieldset>
  )
}
