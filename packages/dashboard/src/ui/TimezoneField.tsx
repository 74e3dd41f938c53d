import { SelectField } from "./Field.tsx"

/** By default, the browser's own. */
export const TimezoneField = ({ value }: { value?: string | null | undefined }) => {
  const chosen = value ?? Intl.DateTimeFormat().resolvedOptions().timeZone
  const zones = [...new Set(["UTC", chosen, ...Intl.supportedValuesOf("timeZone")])]
  return <SelectField name="timezone" label="Time zone" options={zones} defaultValue={chosen} />
}
