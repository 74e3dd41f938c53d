import type { VeraError } from "@vera/core"
import type { Config } from "@vera/impact"
import * as Effect from "effect/Effect"
import { makeApiClient } from "../api/client.ts"
import { ask } from "../team/ask.ts"
import { findConnection, type Given, type TokenName } from "../team/findConnection.ts"
import { settingsOf } from "../team/settingsOf.ts"
import { countCommand } from "../team/Team.ts"
import { saveTokens, tokenFile } from "../team/tokenFile.ts"
import type { VeraOptions } from "../Vera.ts"

export type LoginOptions = Given

export interface LoginReport {
  readonly url: string
  readonly workspace: string
  /** What the token is called. */
  readonly name: string
  readonly tokenFile: string
}

/** Finds a token, and has its server say whose it is. */
export const shakeHands = (name: TokenName, config: Config, given: Given = {}, command?: string) =>
  Effect.gen(function* () {
    const connection = yield* findConnection(name, config, given)
    const client = makeApiClient(connection)
    const caller = yield* ask(client.tokens.whoami())
    yield* Effect.scoped(countCommand(Effect.succeed(client), command))
    return { ...connection, client, caller }
  })

/** Enrols this machine as an agent. Only a token that the server accepts is kept. */
export const login = ({ cwd, command }: VeraOptions, given: LoginOptions): Effect.Effect<LoginReport, VeraError> =>
  Effect.gen(function* () {
    const config = given.url === undefined ? (yield* settingsOf(cwd)).config : {}
    const { url, token, caller } = yield* shakeHands("agentToken", config, given, command)
    yield* saveTokens(url, { agentToken: token })
    return { url, workspace: caller.workspaceName, name: caller.name, tokenFile: tokenFile() }
  })
