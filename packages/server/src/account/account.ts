import { api, refuse } from "@vera/sdk/api"
import * as Effect from "effect/Effect"
import { implement } from "../access/implement.ts"
import { actorOf, writeAudit } from "../audit/writeAudit.ts"
import { atomically, Sql } from "../database/Database.ts"
import { findInvitation, joinByInvitation } from "../workspace/invitations.ts"
import { putMember } from "../workspace/members.ts"
import { addWorkspace } from "../workspace/workspaces.ts"
import { checkPassword } from "./checkPassword.ts"
import { findLink, linkInvalid, needsSetup } from "./links.ts"
import { hashPassword } from "./password.ts"
import { addUser, findUser, normalEmail, readAccount, readUser, setPassword, startSession } from "./users.ts"

// A link is checked twice: first so that no stranger can make the server hash, then in the transaction that spends it.

const checkSetupLink = Effect.fnUntraced(function* (link: string) {
  if ((yield* findLink(link))?.userId !== null || !(yield* needsSetup))
    return yield* linkInvalid("Until the server has an owner, it prints a new one each time it starts.")
})

const userOfResetLink = Effect.fnUntraced(function* (link: string) {
  const userId = (yield* findLink(link))?.userId
  const user = userId ? yield* readUser("id", userId) : undefined
  return user && !user.isDisabled ? user : yield* linkInvalid("Ask a platform admin for a new one.")
})

export const account = implement(api.account, {
  *needsSetup() {
    return { needsSetup: yield* needsSetup }
  },
  *setUp(visitor, { link, password, workspaceName = "Default", ...person }) {
    const sql = yield* Sql
    yield* checkSetupLink(link)
    const passwordHash = yield* hashPassword(password)
    return yield* atomically(function* () {
      yield* sql`select pg_advisory_xact_lock(hashtext('vera bootstrap'))`
      yield* checkSetupLink(link)
      yield* sql`delete from one_time_links`
      const user = yield* addUser({ ...person, passwordHash, isPlatformAdmin: true })
      const bootstrapped = yield* sql<{ workspaceId: string }>`select id as workspace_id from workspaces`
      for (const workspace of bootstrapped.length > 0 ? bootstrapped : [yield* addWorkspace(workspaceName)]) {
        yield* putMember(workspace, user.id, "owner")
        yield* writeAudit(actorOf(user, workspace.workspaceId), "account.setUp", { userId: user.id })
      }
      return yield* startSession(visitor, user.id)
    })
  },
  *signIn(visitor, { email, password }) {
    const sql = yield* Sql
    const user = yield* checkPassword(visitor.address, normalEmail(email), password)
    return yield* atomically(function* () {
      // A password that was changed during the slow check must open no session.
      const same =
        yield* sql`select from users where id = ${user.id} and password_hash = ${user.passwordHash} for share`
      if (same.length === 0) return yield* refuse("sign_in_failed", "The password has just been changed.")
      yield* writeAudit(actorOf(user), "account.signIn", { address: visitor.address })
      return yield* startSession(visitor, user.id)
    })
  },
  *signOut({ user, setSession }) {
    yield* (yield* Sql)`delete from sessions where hash = ${user.sessionHash}`
    setSession(null)
  },
  *get({ user }) {
    return yield* readAccount(user.id)
  },
  *update({ user }, { name }) {
    yield* (yield* Sql)`update users set name = ${name} where id = ${user.id}`
    return yield* readAccount(user.id)
  },
  *changePassword({ user, address }, { currentPassword, password }) {
    const sql = yield* Sql
    yield* checkPassword(address, user.email, currentPassword)
    yield* sql.withTransaction(setPassword(user.id, yield* hashPassword(password), user.sessionHash))
  },
  *resetPassword(visitor, { link, password }) {
    yield* userOfResetLink(link)
    const passwordHash = yield* hashPassword(password)
    return yield* atomically(function* () {
      const user = yield* userOfResetLink(link)
      yield* setPassword(user.id, passwordHash)
      // Whoever had the old password may have made a token with it.
      yield* (yield* Sql)`update tokens set revoked_at = now()
        where user_id = ${user.id} and kind = 'personal' and revoked_at is null`
      yield* writeAudit(actorOf(user), "account.resetPassword", { address: visitor.address })
      return yield* startSession(visitor, user.id)
    })
  },
  *readInvitation(_, { link }) {
    const invitation = yield* findInvitation(link)
    return { ...invitation, hasAccount: (yield* findUser("email", invitation.email)) !== undefined }
  },
  *acceptInvitation(visitor, { link, name, password }) {
    const { email } = yield* findInvitation(link)
    const known = yield* findUser("email", email)
    if (known) {
      if (visitor.user?.id !== known.id)
        return yield* refuse(
          "unauthenticated",
          `The invitation is for ${email}, who has an account. Sign in as them first.`
        )
      yield* (yield* Sql).withTransaction(joinByInvitation(link, known))
      return yield* readAccount(known.id)
    }
    if (name === undefined || password === undefined)
      return yield* refuse("invalid_request", "A new account needs a `name` and a `password`.")
    const passwordHash = yield* hashPassword(password)
    return yield* atomically(function* () {
      const user = yield* addUser({ email, name, passwordHash, isPlatformAdmin: false })
      yield* joinByInvitation(link, user)
      return yield* startSession(visitor, user.id)
    })
  }
})
