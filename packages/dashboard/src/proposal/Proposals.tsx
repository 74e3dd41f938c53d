import { api } from "@vera/sdk/api"
import { Sparkles } from "lucide-react"
import { Link } from "wouter"
import { usePages, usePeek } from "../data/useRead.ts"
import { useWrite } from "../data/useWrite.ts"
import { useProject, useWorkspace } from "../shell/place.ts"
import { DialogButton, FormDialog } from "../ui/Dialog.tsx"
import { Field, TextField } from "../ui/Field.tsx"
import type { FormValues } from "../ui/Form.tsx"
import { Loaded } from "../ui/Loaded.tsx"
import { Section } from "../ui/Page.tsx"
import { ShowMore } from "../ui/Table.tsx"
import { Proposal } from "./Proposal.tsx"

/** The tests that were proposed to reproduce an issue or, without one, to fill gaps. */
export const Proposals = ({ issueId }: { issueId?: string }) => {
  const { projectId } = useProject()
  const { can, path } = useWorkspace()
  const write = useWrite()
  const model = usePeek(api.ai.get, {}).data?.settings
  const pages = usePages(
    api.testProposals.list,
    { projectId, issueId, limit: 20 },
    { everyMs: (all) => all.some((it) => it.status === "drafting" || it.firstRun?.outcome === "pending") && 700 }
  )
  const draft = (form: FormValues) => {
    const urls = form.raw("urls").match(/\S+/g) ?? undefined
    return issueId
      ? write(api.testProposals.repro, { issueId, urls })
      : write(api.testProposals.cover, { projectId, goal: form.optional("goal"), urls })
  }
  const dialog = (close: () => void) => (
    <FormDialog
      title="Draft a test"
      lead={`Vera reads the pages and asks ${model?.model}. Nothing is saved or run until somebody approves.`}
      submit="Draft"
      onSubmit={draft}
      onClose={close}
    >
      {!issueId && <TextField name="goal" label="What it should check" rows={3} autoFocus />}
      <Field
        name="urls"
        label="Pages to show the model"
        placeholder="/cart /checkout"
        hint="Up to four paths. Optional"
      />
    </FormDialog>
  )
  return (
    <Section
      title={issueId ? "Reproduction" : "Proposed tests"}
      actions={
        can("member") &&
        model && (
          <DialogButton icon={Sparkles} dialog={dialog}>
            Draft a test
          </DialogButton>
        )
      }
    >
      <Loaded query={{ data: pages.items?.filter((it) => it.issueId === (issueId ?? null)), error: pages.error }}>
        {(proposals) =>
          proposals.length > 0 ? (
            proposals.map((it) => <Proposal key={it.id} proposal={it} />)
          ) : (
            <p className="muted">
              No test is proposed. A coding agent can propose one with <code>/vera:{issueId ? "repro" : "cover"}</code>
              {model === null && (
                <>
                  , and with <Link href={`${path}/settings/ai`}>an AI key</Link> Vera drafts one itself
                </>
              )}
              .
            </p>
          )
        }
      </Loaded>
      <ShowMore pages={pages} />
    </Section>
  )
}
