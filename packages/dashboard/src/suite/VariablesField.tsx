import { type Draft, isDraft } from "../editor/actions.ts"
import { JsonField } from "../editor/JsonField.tsx"

export const VariablesField = ({
  value,
  onChange
}: {
  value: Draft | undefined
  onChange: (value: Draft | undefined) => void
}) => (
  <JsonField
    label="Variables"
    placeholder='{ "name": "value" }'
    value={value}
    onChange={(next) => {
      if (next !== undefined && !isDraft(next)) throw new Error("Variables are an object.")
      onChange(next)
    }}
  />
)
