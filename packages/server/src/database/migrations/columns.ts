/** The columns that every table of a workspace starts with, and that `table` expects. */
export const owned = `
  id uuid primary key,
  workspace_id uuid not null references workspaces on delete cascade,
  created_at timestamptz not null default now(),
  unique (workspace_id, id)`

/** A column that points at a row of the same workspace, and can point at no other's. The row goes with its parent. */
export const parent = (column: string, table: string) => `
  ${column} uuid not null,
  foreign key (workspace_id, ${column}) references ${table} (workspace_id, id) on delete cascade`

/** The same, for a row that outlives what it points at. */
export const link = (column: string, table: string) => `
  ${column} uuid,
  foreign key (workspace_id, ${column}) references ${table} (workspace_id, id) on delete set null (${column})`
