import { expect, test as setup } from "@playwright/test"
import { admin, member, PASSWORD } from "./accounts"

// Signing in through the API keeps the sign-in page out of what every other test depends on.
setup("sign in as the member and the admin", async ({ request }) => {
  for (const { email, state } of [member, admin]) {
    await expect(await request.post("/api/session", { data: { email, password: PASSWORD } })).toBeOK()
    await request.storageState({ path: state })
  }
})
