import type { ReactNode } from "react"
import logo from "../shell/logo.svg"
import { Field } from "../ui/Field.tsx"

/** The frame of the pages that come before the dashboard. */
export const Doorway = ({ title, lead, children }: { title: string; lead?: ReactNode; children?: ReactNode }) => (
  <main className="doorway">
    <title>{`${title} · Vera`}</title>
    <img src={logo} alt="Vera" width={40} height={40} />
    <h1>{title}</h1>
    {lead && <p className="muted">{lead}</p>}
    {children}
  </main>
)

export const NewPassword = () => (
  <Field name="password" label="Password" type="password" autoComplete="new-password" hint="At least 10 characters" />
)

/** The secret of a one-time link. */
export const linkSecret = () => location.hash.slice(1) || "none"
