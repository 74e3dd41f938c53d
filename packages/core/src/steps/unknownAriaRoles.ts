import * as Predicate from "effect/Predicate"
import { nearestName } from "../nearestName.ts"
import type { TestProblem } from "./checkTest.ts"
import type { StepPath } from "./StepRun.ts"

/** The concrete roles of WAI-ARIA 1.2, and `mark`. A check that any other is absent would always pass. */
const ariaRoles =
  `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
  combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid
  gridcell group heading img insertion link list listbox listitem log main mark marquee math meter menu menubar menuitem
  menuitemcheckbox menuitemradio navigation none note option paragraph presentation progressbar radio radiogroup region row
  rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript switch tab
  table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`.split(/\s+/)

const holdsTarget = ["target", "to", "condition", "while", "within", "frame", "has", "hasNot", "and", "or"]

/** The roles in a step's targets that no element can have. */
export const unknownAriaRoles = (value: unknown, path: StepPath): Array<TestProblem> => {
  if (!Predicate.isRecord(value)) return []
  const { role } = value
  const inner = holdsTarget.flatMap((key) => unknownAriaRoles(value[key], [...path, key]))
  if (typeof role !== "string" || !/^[a-z-]+$/i.test(role) || ariaRoles.includes(role.toLowerCase())) return inner
  const nearest = nearestName(role, ariaRoles)
  const advice = nearest ? `Did you mean "${nearest}"?` : "Use one such as button, link, textbox, combobox or heading."
  return [
    { code: "steps_invalid", path: [...path, "role"], message: `No element has the role "${role}". ${advice}` },
    ...inner
  ]
}
