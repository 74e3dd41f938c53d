import { owned, parent } from "./columns.ts"

export const notifications = `
create table notification_channels (${owned},
  name text not null,
  kind text not null,
  hint text not null,
  sealed text not null,
  is_enabled boolean not null,
  problem text,
  unique (workspace_id, name)
);

create table notification_rules (${owned},
  ${parent("channel_id", "notification_channels")},
  ${parent("project_id", "projects").replace(" not null", "")},
  event text not null,
  time text,
  timezone text,
  is_enabled boolean not null,
  next_at timestamptz,
  unique nulls not distinct (channel_id, event, project_id)
);
create index on notification_rules (next_at) where next_at is not null;

create table notifications (${owned},
  ${parent("channel_id", "notification_channels")},
  type text not null,
  title text not null,
  message json not null,
  status text not null default 'pending',
  attempts jsonb not null default '[]',
  -- Attempts that have begun since it was queued or a person asked for it again.
  tries integer not null default 0,
  next_at timestamptz
);
create index on notifications (channel_id, id);
create index on notifications (next_at) where next_at is not null;

-- However a suite run ends, it leaves a note here in the same transaction. Whoever deletes the note tells of it.
create table ended_suite_runs (
  workspace_id uuid not null references workspaces on delete cascade,
  ${parent("suite_run_id", "suite_runs")},
  primary key (suite_run_id)
);
create function note_ended_suite_run() returns trigger language plpgsql as $$
begin
  insert into ended_suite_runs select new.workspace_id, new.id
  where exists (select from notification_rules where workspace_id = new.workspace_id and event = 'suite_failed' and is_enabled)
  on conflict do nothing;
  return null;
end $$;
create trigger note_empty_suite_run after insert on suite_runs
for each row when (new.finished_at is not null) execute function note_ended_suite_run();
create trigger note_ended_suite_run after update of finished_at on suite_runs
for each row when (old.finished_at is null and new.finished_at is not null) execute function note_ended_suite_run();

alter table schedules add column skipped_firings integer not null default 0, add column problem text;
`
