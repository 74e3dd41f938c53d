import type { Project, Suite } from "@vera/core"

const reachable = (suite: Suite, from: string, next: (project: Project) => ReadonlyArray<string>) => {
  const names = new Set([from])
  for (const name of names)
    for (const project of suite.projects) if (project.name === name) for (const it of next(project)) names.add(it)
  return [...names].slice(1)
}

/** The projects that run before `name`, directly or not. */
export const setupProjects = (suite: Suite, name: string): Array<string> =>
  reachable(suite, name, (project) => project.dependencies)

/** The set-up and teardown projects that Playwright runs with `name`. */
export const neededProjects = (suite: Suite, name: string): Array<string> =>
  reachable(suite, name, ({ dependencies, teardown }) => (teardown ? [...dependencies, teardown] : dependencies))
