// A suite is described once, in a part of the step language, and `toSpec` says the same in Playwright's.

export const goto = (url) => ({ action: "goto", url })
export const click = (target) => ({ action: "click", target })
export const fill = (target, value) => ({ action: "fill", target, value })
export const expect = (target, checks) => ({ action: "expect", target, ...checks })

const code = JSON.stringify
const getters = {
  label: "getByLabel",
  text: "getByText",
  placeholder: "getByPlaceholder",
  testId: "getByTestId",
  css: "locator"
}

const locator = ({ within, role, name, hasText, nth, ...way }) => {
  const [[kind, value] = []] = Object.entries(way)
  return [
    within ? locator(within) : "page",
    role ? `getByRole(${code(role)}, ${code({ name })})` : `${getters[kind]}(${code(value)})`,
    ...(hasText === undefined ? [] : [`filter(${code({ hasText })})`]),
    ...(nth === undefined ? [] : [`nth(${nth})`])
  ].join(".")
}

const assertions = {
  text: (text) => (text.contains ? ["toContainText", code(text.contains)] : ["toHaveText", code(text)]),
  value: (value) => ["toHaveValue", value.regex ? `new RegExp(${code(value.regex)})` : code(value)],
  count: (count) => ["toHaveCount", count],
  visible: (isVisible) => [isVisible ? "toBeVisible" : "toBeHidden"],
  enabled: (isEnabled) => [isEnabled ? "toBeEnabled" : "toBeDisabled"]
}

const statement = ({ action, target, timeoutMs, ...rest }) => {
  if (action === "goto" || action === "reload") return `page.${action}(${code(rest.url) ?? ""})`
  if (action !== "expect") return `${locator(target)}.${action}(${code(rest.value) ?? ""})`
  const [[kind, wanted]] = Object.entries(rest)
  const [matcher, ...args] = assertions[kind](wanted)
  return `expect(${locator(target)}).${matcher}(${[...args, code({ timeout: timeoutMs })].join(", ")})`
}

export const specHeader = 'import { expect, test } from "@playwright/test"\n'

export const toSpec = ({ name, role, steps }, after = "") => {
  const body = steps.map((step) => `  await ${statement(step)}\n`).join("")
  const test = `test(${code(name)}, async ({ page }) => {\n${body}${after}})\n`
  return role === null
    ? `test.describe(() => {\ntest.use({ storageState: { cookies: [], origins: [] } })\n${test}})\n`
    : test
}

/** The same test with a last step that cannot pass, in one of three ways. */
export const broken = (test, at) => {
  const { target } = test.steps.at(-1)
  const checks = [{ text: { contains: "never shown" } }, { count: 99 }, { visible: false }][at % 3]
  const last = { ...expect("visible" in checks ? { css: "body" } : target, checks), timeoutMs: 500 }
  return { ...test, steps: [...test.steps, last] }
}
