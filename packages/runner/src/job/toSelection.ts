import { posix } from "node:path"
import type { Job } from "@vera/core"
import type { Selection } from "../inside/selection.ts"
import { neededProjects } from "./projectNeeds.ts"

/** Playwright's options whose value may follow as an argument of its own. */
const takesValue =
  /^(-[gjc]|--(project|grep|grep-invert|workers|reporter|add-reporter|retries|repeat-each|shard|timeout|global-timeout|max-failures|output|trace|browser|tsconfig))$/

const hasFileFilter = (args: ReadonlyArray<string>) =>
  args.some((arg, at) => !arg.startsWith("-") && !takesValue.test(args[at - 1] ?? ""))

/** Playwright reads a filter as a pattern for the absolute path, and a colon in it as the start of a line number. */
const fileFilter = (path: string) =>
  `/${posix
    .join("/", path)
    .replace(/[^\w/]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replaceAll("/", "[\\\\/]")}$/`

export const toSelection = ({ suite, args, tests = [] }: Job): Selection => {
  const files = [...new Set(tests.map((test) => test.file))]
  const projects = args.includes("--no-deps") ? [] : suite.projects
  return {
    ids: tests.map((test) => test.id),
    // Playwright loads a file that matches any filter, so Vera's would widen the user's own.
    fileFilters: hasFileFilter(args) ? [] : files.map(fileFilter),
    needs: Object.fromEntries(projects.map(({ name }) => [name, neededProjects(suite, name)]))
  }
}
