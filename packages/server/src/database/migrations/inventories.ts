import { owned, parent } from "./columns.ts"

export const inventories = `
create table inventories (${owned},
  ${parent("project_id", "projects")},
  commit text not null,
  inventory json not null,
  updated_at timestamptz not null,
  unique (project_id)
);
`
