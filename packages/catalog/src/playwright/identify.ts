import type { Suite, TestCase } from "@playwright/test/reporter"
import { testId } from "@vera/core/plain"
import { repositoryPath } from "../repositoryPath.ts"
import { Secrets } from "../secrets/Secrets.ts"

/** The suites around a test, outermost first: its file, then each `describe`. */
export const enclosingSuites = (test: TestCase): Array<Suite> => {
  const suites: Array<Suite> = []
  for (let suite: Suite | undefined = test.parent; suite; suite = suite.parent) suites.unshift(suite)
  // The first two are the root and the project.
  return suites.slice(2)
}

/** Made on first use, once the config has loaded its env files. */
let secrets: Secrets | undefined

/** Vera's identity for a test that a Playwright reporter was handed. Titles are stored, so secrets in them are masked. */
export const identify = (root: string, test: TestCase) => {
  const [spec, ...groups] = enclosingSuites(test)
  const file = repositoryPath(root, (spec?.location ?? test.location).file)
  secrets ??= new Secrets([process.env], process.env.VERA_SECRETS?.split(","))
  const titlePath = [...groups.map((group) => group.title).filter(Boolean), test.title].map(secrets.mask, secrets)
  return { id: testId("playwright", file, titlePath), file, titlePath, project: test.parent.project()?.name ?? "" }
}
