import { type ComponentProps, type ReactNode, useId } from "react"
import { useProblem } from "./Form.tsx"

interface Labelled {
  readonly label: string
  /** In a `Form`, also the path of the problems that it shows. */
  readonly name?: string | undefined
  readonly hint?: ReactNode
  readonly problem?: string | undefined
}

interface Wiring {
  readonly id: string
  readonly name: string | undefined
  readonly "aria-invalid": boolean
  readonly "aria-describedby": string | undefined
}

const Frame = ({ label, name, hint, children, ...rest }: Labelled & { children: (wiring: Wiring) => ReactNode }) => {
  const id = useId()
  const problem = useProblem(name) ?? rest.problem
  const note = problem ?? hint
  return (
    <div className="field" data-field={name}>
      <label htmlFor={id}>{label}</label>
      {children({
        id,
        name,
        "aria-invalid": problem !== undefined,
        "aria-describedby": note ? `${id}-note` : undefined
      })}
      {note && (
        <small id={`${id}-note`} className={problem ? "tone-bad" : undefined}>
          {note}
        </small>
      )}
    </div>
  )
}

export const Field = ({ label, name, hint, problem, ...input }: Labelled & ComponentProps<"input">) => (
  <Frame {...{ label, name, hint, problem }}>{(wiring) => <input autoComplete="off" {...input} {...wiring} />}</Frame>
)

export const TextField = ({ label, name, hint, problem, ...area }: Labelled & ComponentProps<"textarea">) => (
  <Frame {...{ label, name, hint, problem }}>{(wiring) => <textarea rows={4} {...area} {...wiring} />}</Frame>
)

/** Each is a value that is its own label, or a value and its label. */
export type Options = ReadonlyArray<string | readonly [value: string, label: string]>

export const Select = ({ options, ...select }: { options: Options } & ComponentProps<"select">) => (
  <select {...select}>
    {options.map((option) => {
      const [value, label] = typeof option === "string" ? [option, option] : option
      return (
        <option key={value} value={value}>
          {label}
        </option>
      )
    })}
  </select>
)

export const SelectField = ({ label, name, hint, problem, ...select }: Labelled & ComponentProps<typeof Select>) => (
  <Frame {...{ label, name, hint, problem }}>{(wiring) => <Select {...select} {...wiring} />}</Frame>
)

export const CheckField = ({ label, hint, ...input }: Omit<Labelled, "problem"> & ComponentProps<"input">) => (
  <label className="check">
    <input type="checkbox" {...input} />
    <span>
      {label}
      {hint && <small>{hint}</small>}
    </span>
  </label>
)
