import { useEnvironments } from "../project/useEnvironments.ts"
import { Field, SelectField } from "../ui/Field.tsx"
import { listOf } from "../ui/format.ts"
import { type Draft, withField } from "./actions.ts"
import { type Problems, StepList } from "./StepList.tsx"

const parts = [
  ["setup", "Setup"],
  ["steps", "Steps"],
  ["cleanup", "Cleanup"]
] as const

const shown = ["name", "description", "tags", "role", ...parts.map(([name]) => name)]

/** What it has no control for stays as it is. */
export const TestForm = ({
  draft,
  problems,
  onChange
}: {
  draft: Draft
  problems: Problems
  onChange: (draft: Draft) => void
}) => {
  const set = (name: string, value: unknown) => onChange(withField(draft, name, value))
  const text = (name: string) => (typeof draft[name] === "string" ? draft[name] : "")
  const roles = new Set([...useEnvironments().flatMap((it) => it.roles), ...(text("role") ? [text("role")] : [])])
  const others = Object.keys(draft).filter((name) => !shown.includes(name))
  return (
    <>
      <Field
        label="Test name"
        value={text("name")}
        autoFocus={!draft.name}
        onChange={({ target }) => set("name", target.value)}
      />
      <div className="fields">
        <Field
          label="Tags"
          placeholder="smoke, checkout"
          defaultValue={Array.isArray(draft.tags) ? draft.tags.join(", ") : ""}
          onChange={({ target }) => set("tags", target.value.trim() ? listOf(target.value) : undefined)}
        />
        <SelectField
          label="Runs as"
          value={JSON.stringify(draft.role) ?? ""}
          options={[
            ["", "The environment's role"],
            ["null", "Nobody"],
            ...[...roles].map((it) => [JSON.stringify(it), it] as const)
          ]}
          onChange={({ target }) => set("role", target.value ? JSON.parse(target.value) : undefined)}
        />
        {!text("description").includes("\n") && (
          <Field
            label="Description"
            value={text("description")}
            onChange={({ target }) => set("description", target.value || undefined)}
          />
        )}
      </div>
      {parts.map(
        ([name, label]) =>
          (name === "steps" || name in draft) && (
            <StepList
              key={name}
              label={label}
              path={name}
              problems={problems}
              steps={draft[name]}
              onChange={(steps) => set(name, steps)}
            />
          )
      )}
      {others.length > 0 && <small>It also sets {others.join(", ")}, which you can edit as YAML.</small>}
    </>
  )
}
