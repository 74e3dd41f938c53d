import { api, Issue, optional } from "@vera/sdk/api"
import { printable } from "@vera/sdk/report"
import * as Record from "effect/Record"
import { invalid } from "../call/ToolError.ts"
import { pageSize, some } from "../reply/Reply.ts"
import { tool, unchanged } from "../Tool.ts"
import { issueOf } from "../team/issueOf.ts"
import { cursor, inProject, Ref } from "./fields.ts"

const { title, description, severity, status } = Issue.fields

export const issueTools = [
  tool("report_issue", "File a bug.", {
    kind: "add",
    input: { title, ...optional({ description, severity, runId: Ref }), ...inProject },
    *onServer({ title, description = "", severity = "medium", runId, ...input }, team) {
      const projectId = yield* team.projectId(input.projectId)
      const { items } = yield* team.api.issues.list({ projectId, status: ["open", "in_progress"], limit: 200 })
      const namesakes = items.filter((it) => it.title === title)
      const twin = namesakes.find((it) => it.description === description && it.severity === severity)
      if (twin) return unchanged({ issueId: twin.id, number: twin.number })
      const preview = {
        title,
        description,
        severity,
        runId,
        openWithSameTitle: some(namesakes.map(({ number }) => number))
      }
      return yield* team.propose(
        api.issues.create,
        { projectId, title, description, severity, runId },
        preview,
        (issue) => ({
          status: "saved",
          issueId: issue.id,
          number: issue.number,
          next: "Call generate_repro_test."
        })
      )
    }
  }),

  tool("list_issues", "List issues, or with issueId (or number) read one.", {
    kind: "read",
    input: { ...optional({ issueId: Ref, status, search: Ref }), ...inProject, cursor },
    *onServer({ issueId, status, search, cursor, ...input }, team) {
      const view = ({ id, projectId: _, createdAt: __, description, ...issue }: Issue, most: number) => ({
        issueId: id,
        ...issue,
        description: printable(description, most)
      })
      if (issueId !== undefined)
        return { untrusted: { issue: view(yield* issueOf(team, input.projectId, issueId), 10_000) } }
      const projectId = yield* team.projectId(input.projectId)
      const page = yield* team.api.issues.list({
        projectId,
        status: status && [status],
        search,
        cursor,
        limit: pageSize
      })
      return { untrusted: { issues: page.items.map((it) => view(it, 120)) }, cursor: page.nextCursor ?? undefined }
    }
  }),

  tool("update_issue", "Change an issue.", {
    kind: "edit",
    input: { issueId: Ref, ...optional({ status, severity, title, description }), ...inProject },
    *onServer({ status, severity, title, description, ...input }, team) {
      const issue = yield* issueOf(team, input.projectId, input.issueId)
      const changes = { status, severity, title, description }
      const to = Record.filter(changes, (it) => it !== undefined)
      if (Object.keys(to).length === 0) return yield* invalid("Give something to change.")
      const from = Object.fromEntries(
        Object.entries(issue).flatMap(([key, it]) => (key in to ? [[key, printable(`${it}`, 1000)]] : []))
      )
      const preview = { number: issue.number, to, untrusted: { title: issue.title, from } }
      return yield* team.propose(api.issues.update, { issueId: issue.id, ...changes }, preview, ({ id }) => ({
        status: "saved",
        issueId: id,
        to
      }))
    }
  })
]
