import * as Schema from "effect/Schema"
import { Id, Instant, line, Name, optional } from "../fields.ts"
import { MemberRole, route } from "../Route.ts"

export const Email = line(254)
  .pipe(Schema.pattern(/^[^\s@]+@[^\s@]+$/, { message: () => "must be an email address" }))
  .annotations({ examples: ["user@example.com"] })

const AnyPassword = Schema.String.pipe(Schema.maxLength(1000))
export const Password = AnyPassword.pipe(Schema.minLength(10, { message: () => "must have at least 10 characters" }))

const link = line(200).annotations({ description: "What follows the # in the link" })

/** It is shown once, and its secret stands after the #, where no server's log sees it. */
export const OneTimeLink = Schema.Struct({ url: Schema.String, expiresAt: Instant })

export const User = Schema.Struct({
  id: Id,
  email: Schema.String,
  name: Schema.String,
  isPlatformAdmin: Schema.Boolean,
  isDisabled: Schema.Boolean,
  createdAt: Instant
}).annotations({ identifier: "User" })
export type User = typeof User.Type

export const Account = Schema.Struct({
  user: User,
  workspaces: Schema.Array(Schema.Struct({ id: Id, name: Schema.String, role: MemberRole }))
}).annotations({ identifier: "Account" })
export type Account = typeof Account.Type

// Hashing a password is slow, and a failed attempt must stay counted, so these hold no transaction around it.
const signsIn = { access: "public", output: Account, isAtomic: false, isAudited: false, maxBodyBytes: 2 ** 14 } as const

export const account = {
  needsSetup: route("GET /setup", "Say whether the server still waits for its first owner", {
    access: "public",
    output: Schema.Struct({ needsSetup: Schema.Boolean })
  }),
  setUp: route("POST /setup", "Become the first owner and platform admin, with the link that the server prints", {
    ...signsIn,
    input: { link, email: Email, name: Name, password: Password, workspaceName: Schema.optional(Name) }
  }),
  signIn: route("POST /session", "Sign in, and receive the session cookie", {
    ...signsIn,
    input: { email: Email, password: AnyPassword }
  }),
  signOut: route("DELETE /session", "Sign out", { access: "user" }),
  get: route("GET /account", "Read one's own account and workspaces", { access: "user", output: Account }),
  update: route("PATCH /account", "Change one's name", { access: "user", input: { name: Name }, output: Account }),
  changePassword: route("PUT /account/password", "Change one's password, which ends one's other sessions", {
    access: "user",
    isAtomic: false,
    input: { currentPassword: AnyPassword, password: Password }
  }),
  resetPassword: route("POST /password-reset", "Set a password with a link from a platform admin, and sign in", {
    ...signsIn,
    input: { link, password: Password }
  }),
  readInvitation: route("POST /invitation", "Say what an invitation's link is for", {
    ...signsIn,
    input: { link },
    output: Schema.Struct({
      email: Schema.String,
      role: MemberRole,
      workspaceName: Schema.String,
      hasAccount: Schema.Boolean
    })
  }),
  acceptInvitation: route(
    "POST /invitation/accept",
    "Join a workspace: signed in as the invited address, or with a name and password for a new account",
    { ...signsIn, input: { link, ...optional({ name: Name, password: Password }) } }
  )
}
