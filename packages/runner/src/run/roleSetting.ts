import { originHeaders } from "@vera/core"
import type { RoleSetting } from "../roles/RoleVisitor.ts"
import { pageRequest } from "./runAttempt.ts"
import type { TestSetting } from "./runTest.ts"
import { footprintObserver, withPage } from "./withPage.ts"

/** What a role needs to be checked and logged in during a test's turn. Every test of the role inherits what that runs. */
export const roleSetting = (
  name: string,
  job: Parameters<typeof pageRequest>[0],
  { driver, redactor, proxy, signal, trail }: Pick<TestSetting, "driver" | "redactor" | "proxy" | "signal" | "trail">,
  secrets: RoleSetting["secrets"]
): RoleSetting => {
  const { environment } = job
  const facts = trail?.factsOfRole(name)
  // The session is for every test, so the emulation of the one that comes first has no part in it.
  const headers = originHeaders(environment, secrets)
  const request = { ...pageRequest(job), emulation: environment.emulate ?? {}, headers, isPrivate: true }
  return {
    ...{ environment, secrets, redactor, proxy, signal },
    mustLogIn: trail?.mustLogIn,
    observer: trail && facts && footprintObserver(trail.root, facts),
    withPage: (use) =>
      withPage({ driver, request, facts, isSound: () => true }, async (page) => {
        if (!page) throw new Error("A request for a page gave none.")
        const close = () => void page.close().catch(() => {})
        signal.throwIfAborted()
        signal.addEventListener("abort", close)
        return use(page).finally(() => signal.removeEventListener("abort", close))
      })
  }
}
