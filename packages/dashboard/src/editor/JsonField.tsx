import { useState } from "react"
import { Field } from "../ui/Field.tsx"

/** While its text is not JSON the field is invalid, which keeps its form from being sent with the value before. */
export const JsonField = (props: {
  label: string
  title?: string | undefined
  placeholder?: string
  value: unknown
  onChange: (value: unknown) => void
}) => {
  const { value, onChange, ...field } = props
  const [problem, setProblem] = useState<string>()
  return (
    <Field
      placeholder="JSON"
      {...field}
      className="mono"
      spellCheck={false}
      problem={problem}
      defaultValue={JSON.stringify(value)}
      onChange={({ target }) => {
        try {
          onChange(target.value.trim() === "" ? undefined : JSON.parse(target.value))
          target.setCustomValidity("")
        } catch {
          target.setCustomValidity('Write JSON, such as 3, "text" or { "name": "value" }')
        }
        setProblem(target.validationMessage || undefined)
      }}
    />
  )
}
