import { api, type TokenKind } from "@vera/sdk/api"
import { Plus } from "lucide-react"
import type { ReactNode } from "react"
import { useWrite } from "../../data/useWrite.ts"
import { useWorkspace } from "../../shell/place.ts"
import { Copyable } from "../../ui/Copyable.tsx"
import { DialogButton } from "../../ui/Dialog.tsx"
import { Field, SelectField } from "../../ui/Field.tsx"
import { capital } from "../../ui/format.ts"
import { ShownOnce } from "../../ui/ShownOnce.tsx"

const roles = ["member", "viewer", "admin"] as const
const lifetimes = [["", "Never"], ...[30, 90, 365].map((days) => [`${days}`, `In ${days} days`] as const)] as const

/** `usage` says what to do with the token. */
export const NewTokenButton = (props: { label: string; kind: TokenKind; usage: (token: string) => ReactNode }) => {
  const { label, kind, usage } = props
  const { can } = useWorkspace()
  const write = useWrite()
  const dialog = (close: () => void) => (
    <ShownOnce
      title={label}
      submit="Create"
      onClose={close}
      onSubmit={async (form) => {
        const days = Number(form.text("expiresAt"))
        const { token } = await write(api.tokens.create, {
          kind,
          name: form.text("name"),
          role: kind === "agent" ? undefined : form.oneOf("role", roles),
          expiresAt: days ? new Date(Date.now() + days * 86_400_000).toISOString() : undefined
        })
        return (
          <>
            <Copyable label="token" text={token} />
            {usage(token)}
          </>
        )
      }}
    >
      <Field name="name" label="Name" hint="Where it is used. The audit log shows it" autoFocus />
      <div className="fields">
        {kind !== "agent" && (
          <SelectField name="role" label="Role" options={roles.filter(can).map((role) => [role, capital(role)])} />
        )}
        <SelectField name="expiresAt" label="Expires" options={lifetimes} />
      </div>
    </ShownOnce>
  )
  return (
    <DialogButton icon={Plus} dialog={dialog}>
      {label}
    </DialogButton>
  )
}
