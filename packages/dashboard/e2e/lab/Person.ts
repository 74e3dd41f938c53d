import { randomUUID } from "node:crypto"
import { createApiClient, type MemberRole } from "@vera/sdk/api"

/** Somebody who calls a server's API with a session, as their browser would. */
export class Person {
  cookie = ""
  readonly password = "a password for tests"

  constructor(
    readonly url: string,
    readonly name: string,
    readonly email = `${name.split(" ")[0]?.toLowerCase()}.${randomUUID().slice(0, 8)}@example.com`
  ) {}

  api(workspaceId?: string) {
    const withCookie: typeof fetch = async (target, request) => {
      const headers = new Headers(request?.headers)
      headers.set("cookie", this.cookie)
      const response = await fetch(target, { ...request, headers })
      for (const set of response.headers.getSetCookie()) this.cookie = set.split(";")[0] ?? ""
      return response
    }
    return createApiClient({ url: this.url, workspaceId, fetch: withCookie })
  }

  /** For a browser context's `addCookies`. */
  get cookies() {
    const [name = "", value = ""] = this.cookie.split("=")
    return [{ name, value, url: this.url, httpOnly: true }]
  }

  async signIn() {
    await this.api().account.signIn({ email: this.email, password: this.password })
    return this
  }

  /** Accepts an invitation, which makes the account if there is none. */
  async join(inviter: Person, workspaceId: string, role: MemberRole) {
    const { url } = await inviter.api(workspaceId).invitations.create({ email: this.email, role })
    const link = new URL(url).hash.slice(1)
    await this.api().account.acceptInvitation({ link, name: this.name, password: this.password })
    return this
  }
}
