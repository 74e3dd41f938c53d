import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import { useState } from "react"

const Kept = Schema.parseJson(
  Schema.Struct({ version: Schema.Literal(1), text: Schema.String, revision: Schema.Number })
)

/** A test's YAML as it is being edited, and the revision that the edit began from. It survives a reload and a sign-in. */
export const useDraft = (name: string, saved: { readonly text: string; readonly revision: number }) => {
  const key = `vera.draft.${name}`
  const [kept, setKept] = useState(() =>
    Option.getOrUndefined(Schema.decodeUnknownOption(Kept)(sessionStorage.getItem(key)))
  )
  const { text, revision } = kept ?? saved
  return {
    text,
    revision,
    isEdited: kept !== undefined,
    change(changes: Partial<typeof saved>) {
      const next = { version: 1, text, revision, ...changes } as const
      setKept(next)
      sessionStorage.setItem(key, JSON.stringify(next))
    },
    discard() {
      setKept(undefined)
      sessionStorage.removeItem(key)
    }
  }
}
