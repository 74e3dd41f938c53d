import type { ComponentProps } from "react"
import { useProject } from "../shell/place.ts"
import { LinkButton } from "../ui/Button.tsx"
import { SelectField } from "../ui/Field.tsx"
import { Notice } from "../ui/Notice.tsx"
import { useEnvironments } from "./useEnvironments.ts"

/** Its value is a name, or empty for whichever is the default. */
export const EnvironmentField = (props: Omit<ComponentProps<typeof SelectField>, "label" | "options">) => {
  const names = useEnvironments().map(({ name }) => name)
  // One that was stored by its id, or has been renamed, is not silently swapped for the default.
  const stored = [props.defaultValue, props.value].filter((it) => typeof it === "string").filter(Boolean)
  return (
    <SelectField
      label="Environment"
      options={[["", names[0] ? `Default (${names[0]})` : "Default"], ...new Set([...names, ...stored])]}
      {...props}
    />
  )
}

export const AddEnvironment = () => (
  <Notice action={<LinkButton href={`${useProject().path}/settings/environments`}>Add an environment</LinkButton>}>
    To run tests from here, the project needs an environment: the address of your app.
  </Notice>
)
