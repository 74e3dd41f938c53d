import { nearestName, suggestNames } from "@vera/core"
import { type StepPath, type StepTest, type TestProblem, walkSteps } from "@vera/core/steps"
import * as Predicate from "effect/Predicate"

/** The concrete roles of WAI-ARIA 1.2, and `mark`. No element has any other, so a step would wait in vain. */
const ariaRoles =
  `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
  combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid
  gridcell group heading img insertion link list listbox listitem log main mark marquee math meter menu menubar menuitem
  menuitemcheckbox menuitemradio navigation none note option paragraph presentation progressbar radio radiogroup region row
  rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript switch tab
  table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`.split(/\s+/)

const holdsTarget = ["target", "to", "condition", "while", "within", "frame", "has", "hasNot", "and", "or"]

const unknownAriaRoles = (value: unknown, path: StepPath): Array<TestProblem> => {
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

export interface Known {
  /** The role that the test would run as, and those that exist. */
  readonly role: string | null | undefined
  readonly roles: ReadonlyArray<string>
  readonly device: string | undefined
  readonly devices: ReadonlyArray<string>
}

/** The names in a test that stand for nothing: of its role, its device, and its targets' ARIA roles. */
export const checkNames = (test: StepTest, { role, roles, device, devices }: Known): Array<TestProblem> => {
  const problems = walkSteps(test).flatMap(({ step, path }) => unknownAriaRoles(step, path))
  if (role && !roles.includes(role)) {
    const advice = suggestNames(role, roles, `Make it with "vera-agent role capture ${role}".`)
    problems.push({ code: "role_not_found", path: ["role"], message: `There is no role "${role}". ${advice}` })
  }
  if (device && !devices.includes(device)) {
    const nearest = nearestName(device, devices)
    const advice = nearest ? `Did you mean "${nearest}"?` : 'Use one of Playwright\'s, such as "iPhone 15".'
    problems.push({
      code: "steps_invalid",
      path: ["emulate", "device"],
      message: `There is no device "${device}". ${advice}`
    })
  }
  return problems
}
