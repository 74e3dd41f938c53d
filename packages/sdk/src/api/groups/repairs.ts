import { ProposalStatus, Refusal, ReviewEntry, StepChange, Touches } from "@vera/core/repair"
import * as Schema from "effect/Schema"
import { Id, Instant, optional } from "../fields.ts"
import { Page, paging } from "../Page.ts"
import { route } from "../Route.ts"
import { TestKey, waiting } from "../runs/RunOptions.ts"

/** `proving` is the search and its proof, and `refused` one that found no repair that is safe. */
export const RepairStatus = Schema.Literal("proving", "refused", ...ProposalStatus.literals)
export type RepairStatus = typeof RepairStatus.Type

/** One search for one step test's repair, and what became of it. */
export const SavedRepair = Schema.Struct({
  id: Id,
  projectId: Id,
  url: Schema.String.annotations({ description: "A page that a person can open" }),
  status: RepairStatus,
  name: Schema.String.annotations({ description: "Its test's" }),
  testKey: Schema.String.annotations({ description: "The id of a saved test, or that of a repository's test" }),
  testId: Schema.NullOr(Id).annotations({ description: "Null for a repository's test, which `fix` edits" }),
  file: Schema.NullOr(Schema.String),
  revision: Schema.NullOr(Schema.Int).annotations({ description: "The version of a saved test that was proved" }),
  environment: Schema.String,
  changes: Schema.Array(StepChange),
  needsPerson: Schema.Boolean.annotations({ description: "A change is flagged, since it may itself be the bug" }),
  refusal: Schema.NullOr(Refusal),
  isAutomatic: Schema.Boolean.annotations({ description: "Auto-repair has it, and applies it unless it is flagged" }),
  proofRunId: Schema.NullOr(Id).annotations({ description: "The dry run, with the failure's evidence" }),
  passedRunId: Schema.NullOr(Id).annotations({ description: "The passing run that recorded the old elements" }),
  failedRunId: Schema.NullOr(Id).annotations({ description: "The failure that led to it. Null after a scan" }),
  audit: Schema.Array(ReviewEntry),
  createdAt: Instant
}).annotations({ identifier: "SavedRepair" })
export type SavedRepair = typeof SavedRepair.Type

export const RepairQueue = Schema.Struct({
  isAutoRepairOn: Schema.Boolean,
  notice: Schema.NullOr(Schema.String).annotations({ description: "To show above the list, even an empty one" }),
  proving: Schema.Int,
  staged: Schema.Int,
  approved: Schema.Int.annotations({ description: "These wait for `vera-agent fix`" })
}).annotations({ identifier: "RepairQueue" })
export type RepairQueue = typeof RepairQueue.Type

export const mostPassesAtOnce = 100

const one = { repairId: Id }

export const repairs = {
  queue: route("GET /projects/:projectId/repair-queue", "Count open repairs, and say who tends the project", {
    access: "viewer",
    input: { projectId: Id },
    output: RepairQueue
  }),
  setAuto: route("PUT /projects/:projectId/auto-repair", "Turn auto-repair on or off", {
    access: "admin",
    input: { projectId: Id, isOn: Schema.Boolean },
    output: RepairQueue
  }),
  list: route("GET /projects/:projectId/repairs", "List a project's repairs and refusals, newest first", {
    access: "viewer",
    input: { projectId: Id, ...optional({ status: Schema.Array(RepairStatus), testKey: TestKey }), ...paging },
    output: Page(SavedRepair)
  }),
  keepTouches: route("POST /projects/:projectId/touches", "Keep the elements that uploaded passes touched", {
    access: "member",
    isAudited: false,
    isCounted: false,
    input: {
      projectId: Id,
      passes: Schema.Array(Schema.Struct({ runId: Id, touches: Touches })).pipe(Schema.maxItems(mostPassesAtOnce))
    },
    maxBodyBytes: 32 * 2 ** 20
  }),
  touches: route("GET /projects/:projectId/touches", "Read the elements that a test touched in its last pass", {
    access: "viewer",
    isCounted: false,
    input: { projectId: Id, testKey: TestKey },
    output: Schema.Struct({ touches: Schema.NullOr(Touches) })
  }),
  propose: route("POST /runs/:runId/repairs", "Look for the repair of a failed run, or join the search that is open", {
    access: "member",
    input: {
      runId: Id,
      ...optional({
        mayMutate: Schema.Boolean.annotations({ description: "Lets the proof run a test that is tagged mutating" })
      })
    },
    output: SavedRepair
  }),
  get: route("GET /repairs/:repairId", "Read a repair", { access: "viewer", input: one, output: SavedRepair }),
  wait: route("GET /repairs/:repairId/wait", "Read a repair once its proof has ended, or at the timeout", {
    access: "viewer",
    isCounted: false,
    input: { ...one, timeoutMs: waiting.timeoutMs },
    output: SavedRepair
  }),
  approve: route("POST /repairs/:repairId/approve", "Apply a repair, or mark a repository's as approved", {
    access: "member",
    input: {
      ...one,
      ...optional({
        isSeenByPerson: Schema.Boolean.annotations({
          description: "A token needs it for a flagged repair: a person has read the flags and agreed"
        })
      })
    },
    output: SavedRepair
  }),
  reject: route("POST /repairs/:repairId/reject", "Reject a repair, which is then never proposed again", {
    access: "member",
    input: one,
    output: SavedRepair
  }),
  undo: route("POST /repairs/:repairId/undo", "Take back an approval. The repair is never proposed again", {
    access: "member",
    input: one,
    output: SavedRepair
  }),
  close: route("POST /repairs/:repairId/close", "Say that an approved repair is in its repository, or is void", {
    access: "member",
    input: { ...one, status: Schema.Literal("applied", "void") },
    output: SavedRepair
  })
}
