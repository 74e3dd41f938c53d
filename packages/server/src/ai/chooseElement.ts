import type { Fingerprint } from "@vera/core"
import type { Question } from "@vera/core/repair"
import { oneLine } from "@vera/sdk/report"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import type { InWorkspace } from "../database/table.ts"
import { askModel } from "./askModel.ts"

const instructions = `A browser test can no longer find an element. You are given the element as it was when the test last passed, and numbered options from today's page.
Choose the option that is the same element after a refactor: the one that a user would use for the same purpose, on the same item.
If the element may have been removed, or you are not sure, choose -1. A wrong choice hides a bug, and choosing none costs little.`

const Reply = Schema.Struct({
  reason: Schema.String.annotations({ description: "One sentence" }),
  option: Schema.Number.annotations({ description: "The option's number, or -1" })
})

const describe = ({ xpath, idXpath, ...rest }: Fingerprint) => JSON.stringify({ ...rest, path: idXpath ?? xpath })

/**
 * Answers the `question` of a refused repair with the `xpath` of an option, or null. The choice goes into the repair
 * job's `choices`, and so through the same refusals and proof as any other.
 */
export const chooseElement = (scope: InWorkspace, projectId: string, { locator, was, options }: Question) =>
  askModel(scope, {
    projectId,
    instructions,
    data: {
      "The test's locator": locator,
      "The element as it was": describe(was),
      Options: options.map((it, at) => `${at}: ${describe(it)}`).join("\n")
    },
    Reply,
    accept: ({ option, reason }) =>
      option === -1 || options[option]
        ? Either.right({ xpath: options[option]?.xpath ?? null, reason: oneLine(reason, 300) })
        : Either.left(`"option" must be a whole number from -1 to ${options.length - 1}.`)
  })
