import { isOpen } from "@vera/core/repair"
import type { FixReport } from "@vera/sdk"
import { api, optional } from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { invalid, notFound, ToolError } from "../call/ToolError.ts"
import type { Checkout } from "../checkout/Checkout.ts"
import { followLocalRun } from "../checkout/followLocalRun.ts"
import { isLocalId } from "../checkout/LocalRuns.ts"
import { homeOf } from "../checkout/testFiles.ts"
import { capped, type Reply, some } from "../reply/Reply.ts"
import { afterProof, localRepairView, serverRepairView } from "../reply/repairView.ts"
import { stillRunning } from "../reply/stepRunReply.ts"
import { type Call, tool, unchanged } from "../Tool.ts"
import { followRepair } from "../team/followRepair.ts"
import { isId } from "../team/Team.ts"
import { cursor, described, inProject, Ref } from "./fields.ts"

const isForServer = ({ repairId }: { readonly repairId: string }) => isId(repairId)

const fixReply = ({ proposals, refusals, warnings }: FixReport): Reply => {
  if (proposals.length + refusals.length === 0)
    return {
      status: "nothing_to_fix",
      warnings: some(warnings),
      next: "Only a saved test whose last run failed has a repair."
    }
  const refused = refusals.map(({ test, reason, message }) => ({
    test: test.name,
    reason,
    message: oneLine(message, 500)
  }))
  return {
    status: proposals.length > 0 ? "staged" : "refused",
    warnings: some(warnings),
    untrusted: {
      repairs: some(
        capped(
          proposals.map((it) => localRepairView(it)),
          8
        )
      ),
      refusals: some(capped(refused, 8))
    },
    next: afterProof(proposals.length > 0)
  }
}

const localRepair = (checkout: Checkout, repairId: string) =>
  Effect.flatMap(checkout.vera().repairs.list(), (all) => {
    const found = all.find(({ id }) => id === repairId)
    return found ? Effect.succeed(found) : notFound(`There is no repair "${repairId}" here.`)
  })

const refuseClosed = (status: string) =>
  new ToolError({
    code: "conflict",
    message: `The repair is ${status}. Run the test, and if it fails call suggest_fix.`
  })

/** A flag marks a difference that may itself be the bug, so a model's word for a person's yes is not enough. */
const checkPerson = (needsPerson: boolean, confirm: boolean | undefined, { isByPerson }: Call, where: string) =>
  needsPerson && confirm && !isByPerson
    ? new ToolError({
        code: "person_required",
        message: `The repair is flagged, and this client cannot ask a person. They can approve it ${where}.`
      })
    : Effect.void

export const repairTools = [
  tool(
    "suggest_fix",
    "Find and prove a repair for a failed test's lost locator. It edits nothing, and refuses when the app looks wrong.",
    {
      kind: "run",
      input: { runId: Ref, ...optional({ mayMutate: described(Schema.Boolean, "May rerun a test tagged mutating") }) },
      isForServer: ({ runId }) => !isLocalId(runId),
      *onServer(input, team) {
        return yield* followRepair(team, (yield* team.api.repairs.propose(input)).id)
      },
      *inCheckout({ runId, mayMutate: mutating }, checkout, { key }) {
        const run = yield* checkout.runs.get(runId)
        if (!run) return stillRunning(runId)
        if (run.scenario !== undefined)
          return yield* invalid("A scenario is not saved, so it has no repair. Correct its steps from inspect_page.")
        const [failed, another] = run.results.filter(({ status }) => status === "failed")
        if (!failed) return yield* invalid("No test failed in this run.")
        // Other folders of a monorepo may call their default otherwise.
        const env = run.environment === (yield* homeOf(checkout)).home.environmentName ? undefined : run.environment
        const work = checkout.vera({ env }).fix({ test: another ? undefined : failed.id, mutating })
        return yield* followLocalRun(checkout, yield* checkout.runs.startAside(key, Effect.map(work, fixReply)))
      }
    }
  ),

  tool("apply_repair", "Edit a test with a proved repair. A wrong one hides a bug, so a person approves.", {
    kind: "edit",
    needsPerson: true,
    input: { repairId: Ref },
    isForServer,
    *onServer({ repairId, confirm }, team, call) {
      const repair = yield* team.api.repairs.get({ repairId })
      if (repair.status === "applied" || repair.status === "approved")
        return unchanged({ repairId, status: repair.status })
      if (repair.status !== "staged") return yield* refuseClosed(repair.status)
      yield* checkPerson(repair.needsPerson, confirm, call, `at ${repair.url}`)
      const approval = { repairId, isSeenByPerson: call.isByPerson }
      return yield* team.propose(
        api.repairs.approve,
        approval,
        { untrusted: serverRepairView(repair) },
        ({ status }) => ({
          repairId,
          status,
          next:
            status === "approved"
              ? 'The test is a repository\'s. "vera-agent fix" edits its file.'
              : "Call run_tests on the test."
        })
      )
    },
    *inCheckout({ repairId, confirm }, checkout, call) {
      const repair = yield* localRepair(checkout, repairId)
      if (repair.status === "applied") return unchanged({ repairId, status: repair.status })
      if (!isOpen(repair)) return yield* refuseClosed(repair.status)
      yield* checkPerson(repair.needsPerson, confirm, call, 'with "vera-agent fix"')
      const done = { repairId, status: "applied", next: "Call run_tests on the test." }
      return {
        preview: { untrusted: localRepairView(repair) },
        apply: Effect.as(checkout.vera().repairs.apply(repairId), done)
      }
    }
  }),

  tool("list_repairs", "List the repairs that wait for review.", {
    kind: "read",
    input: { ...inProject, cursor },
    addsServer: true,
    isForServer: ({ cursor }) => cursor !== undefined,
    *onServer({ cursor, ...input }, team) {
      const projectId = yield* team.projectId(input.projectId)
      const { notice } = yield* team.api.repairs.queue({ projectId })
      const { items, nextCursor } = yield* team.api.repairs.list({
        projectId,
        status: ["staged", "approved"],
        cursor,
        limit: 10
      })
      return {
        notice: notice ?? undefined,
        untrusted: { repairs: items.map(serverRepairView) },
        cursor: nextCursor ?? undefined
      }
    },
    *inCheckout(_, checkout) {
      const open = (yield* checkout.vera().repairs.list()).filter(isOpen)
      return {
        untrusted: {
          repairs: capped(
            open.map((it) => localRepairView(it, false)),
            10
          )
        }
      }
    }
  }),

  tool("reject_repair", "Turn a repair down for good.", {
    kind: "edit",
    input: { repairId: Ref },
    isForServer,
    *onServer({ repairId }, team) {
      const repair = yield* team.api.repairs.get({ repairId })
      if (repair.status === "rejected") return unchanged({ repairId, status: repair.status })
      return yield* team.propose(
        api.repairs.reject,
        { repairId },
        { untrusted: serverRepairView(repair) },
        ({ status }) => ({ repairId, status })
      )
    },
    *inCheckout({ repairId }, checkout) {
      const repair = yield* localRepair(checkout, repairId)
      const done = { repairId, status: "rejected" }
      if (repair.status === "rejected") return unchanged(done)
      return {
        preview: { untrusted: localRepairView(repair) },
        apply: Effect.as(checkout.vera().repairs.reject(repairId), done)
      }
    }
  })
]
