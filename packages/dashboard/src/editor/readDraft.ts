import { StepTest } from "@vera/core/steps"
import { invalidInput } from "@vera/sdk/api"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import { parse } from "yaml"
import { messageOf } from "../data/call.ts"
import { type Draft, isDraft } from "./actions.ts"
import type { Problems } from "./StepList.tsx"

const decode = Schema.decodeUnknownEither(StepTest, { errors: "all", onExcessProperty: "error" })

/** There is a `draft` if the text is a YAML or JSON object, and a `definition` if that is a test. */
export const readDraft = (text: string): { draft?: Draft; definition?: StepTest; problems: Problems } => {
  // Through JSON, which refuses an alias that holds itself.
  const parsed = Either.try((): unknown => JSON.parse(JSON.stringify(parse(text, { logLevel: "error" }))))
  if (Either.isLeft(parsed)) return { problems: [{ path: "", message: messageOf(parsed.left).split(":\n")[0] ?? "" }] }
  const draft = parsed.right
  if (!isDraft(draft)) return { problems: [{ path: "", message: "A test needs a name and a list of steps" }] }
  return Either.match(decode(draft), {
    onRight: (definition) => ({ draft, definition, problems: [] }),
    onLeft: (error) => ({
      draft,
      problems: (invalidInput(error).problems ?? []).map(({ path, message }) => ({
        path,
        message:
          path === "name"
            ? "Give the test a name"
            : path.endsWith(".action")
              ? "is no action of the step language"
              : message
      }))
    })
  })
}
