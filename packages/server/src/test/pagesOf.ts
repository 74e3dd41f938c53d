import { type StepTest, walkSteps } from "@vera/core/steps"

/** The paths that a test's steps say it visits. A segment that holds a variable is `*`. */
export const pagesOf = (test: StepTest): Array<string> => {
  const urls = (test.skip ? [] : [...walkSteps(test)]).flatMap(({ step }) =>
    (step.action === "goto" || step.action === "openTab" || step.action === "expect") && typeof step.url === "string"
      ? step.url.replace(/^\{\{\s*baseUrl\s*\}\}/, "")
      : []
  )
  const paths = urls
    .filter((url) => !url.startsWith("{{"))
    .flatMap((url) => URL.parse(url.replace(/[^/?#]*\{\{.*?\}\}[^/?#]*/g, "*"), "http://app")?.pathname ?? [])
  return [...new Set(paths)]
}
