import { owned, parent } from "./columns.ts"

export const releases = `
create table releases (${owned},
  ${parent("project_id", "projects")},
  commit text not null,
  facts json not null,
  unique (project_id, commit)
);
`
