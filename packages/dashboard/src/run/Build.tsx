import type { RunSummary } from "@vera/sdk/api"

/** What the app under test was built from. */
export const Build = ({
  of: { branch, commit, isDirty }
}: {
  of: Pick<RunSummary, "branch" | "commit" | "isDirty">
}) =>
  branch || commit ? (
    <span className="build">
      <span className="truncate">{branch}</span>
      {commit && <code title={commit}>{commit.slice(0, 7)}</code>}
      {isDirty && <span title="With uncommitted edits">+ edits</span>}
    </span>
  ) : null
