import { ways } from "@vera/core/steps"
import { Braces } from "lucide-react"
import { useState } from "react"
import { Button } from "../ui/Button.tsx"
import { Field, SelectField, TextField } from "../ui/Field.tsx"
import { type Draft, isDraft, labelOf, type StepField, withField } from "./actions.ts"
import { JsonField } from "./JsonField.tsx"

interface Props {
  readonly field: StepField
  readonly value: unknown
  readonly onChange: (value: unknown) => void
}

/** The one way in which a target finds elements, if it says nothing more than that and a name. */
const wayOf = (target: unknown) =>
  isDraft(target) && Object.values(target).every((it) => typeof it === "string")
    ? ways.find(
        (way) => way in target && Object.keys(target).every((key) => key === way || (way === "role" && key === "name"))
      )
    : undefined

const TargetField = ({ label, target, onChange }: { label: string; target: Draft; onChange: Props["onChange"] }) => {
  const way = wayOf(target) ?? "role"
  const text = (key: string) => String(target[key] ?? "")
  return (
    <>
      <SelectField
        label={label === "Target" ? "Find by" : `${label}: find by`}
        value={way}
        options={ways.map((it) => [it, labelOf(it)])}
        onChange={({ target: { value } }) => {
          const words = text(way === "role" ? "name" : way)
          onChange(value === "role" ? withField({ role: "button" }, "name", words || undefined) : { [value]: words })
        }}
      />
      <Field
        label={labelOf(way)}
        value={text(way)}
        onChange={(event) => onChange({ ...target, [way]: event.target.value })}
      />
      {way === "role" && (
        <Field
          label="Name"
          value={text("name")}
          onChange={(event) => onChange(withField(target, "name", event.target.value || undefined))}
        />
      )}
    </>
  )
}

const PlainField = ({ field: { label, description, kind, name }, value, onChange }: Props) => {
  if (kind === "target") return <TargetField label={label} target={isDraft(value) ? value : {}} onChange={onChange} />
  const text = String(value ?? "")
  const shared = {
    label,
    title: description,
    value: text,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value)
  }
  // A one-line field would drop the line breaks.
  return name === "code" || text.includes("\n") ? <TextField {...shared} className="mono" /> : <Field {...shared} />
}

/** The controls for one field of a step. A value that they cannot show whole is edited as JSON. */
export const ValueField = (props: Props) => {
  const { field, value, onChange } = props
  const { kind, label, choices, description } = field
  const [wantsJson, setWantsJson] = useState(false)
  if (kind === "choice" && (value === undefined || choices.some((it) => it === value)))
    return (
      <SelectField
        label={label}
        title={description}
        value={String(value ?? "")}
        options={[...(value === undefined ? [""] : []), ...choices.map(String)]}
        onChange={({ target }) => onChange(choices.find((it) => String(it) === target.value))}
      />
    )
  const isPlain =
    kind !== "json" &&
    kind !== "choice" &&
    (value === undefined || (kind === "target" ? wayOf(value) !== undefined : typeof value === "string"))
  const isJson = wantsJson || !isPlain
  return (
    <>
      {isJson ? (
        <JsonField
          label={label}
          title={description}
          value={value}
          onChange={(next) => {
            setWantsJson(true)
            onChange(next)
          }}
        />
      ) : (
        <PlainField {...props} />
      )}
      {(kind === "target" || kind === "mixed") && (
        <Button
          look="quiet"
          icon={Braces}
          aria-label={`Edit ${label.toLowerCase()} as JSON`}
          aria-pressed={isJson}
          disabled={!isPlain}
          onClick={() => setWantsJson(!isJson)}
        />
      )}
    </>
  )
}
