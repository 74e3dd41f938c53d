import { Search } from "lucide-react"
import { useEffect, useRef } from "react"
import { useHotkeys } from "react-hotkeys-hook"
import { useParam } from "../shell/Navigation.tsx"
import { type Options, Select } from "./Field.tsx"

/** Edits the query's field `param`, which `useParam` reads. The `/` key focuses it. */
export const SearchFilter = ({ label, param = "q" }: { label: string; param?: string }) => {
  const [value = "", setValue] = useParam(param)
  const input = useRef<HTMLInputElement>(null)
  const timer = useRef<number>(undefined)
  useHotkeys("slash", () => input.current?.focus(), { preventDefault: true })
  useEffect(() => () => clearTimeout(timer.current), [])
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value
  }, [value])
  return (
    <div className="search">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        defaultValue={value}
        onChange={({ target }) => {
          clearTimeout(timer.current)
          timer.current = setTimeout(() => setValue(target.value.trim()), 120)
        }}
      />
    </div>
  )
}

/** Edits the query's field `param`. `any` is the label of having none. */
export const SelectFilter = (props: { label: string; param: string; any: string; options: Options }) => {
  const [value = "", setValue] = useParam(props.param)
  return (
    <Select
      aria-label={props.label}
      value={value}
      options={[["", props.any], ...props.options]}
      onChange={({ target }) => setValue(target.value)}
    />
  )
}
