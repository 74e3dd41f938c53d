import { nearestName, suggestNames } from "@vera/core"
import type { TestProblem } from "@vera/core/steps"

export interface Known {
  /** The role that the test would run as, and those that exist. */
  readonly role: string | null | undefined
  readonly roles: ReadonlyArray<string>
  readonly device: string | undefined
  readonly devices: ReadonlyArray<string>
}

/** The names in a test that stand for nothing: of its role and its device. */
export const checkNames = ({ role, roles, device, devices }: Known): Array<TestProblem> => {
  const problems: Array<TestProblem> = []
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
