import { link, owned } from "./columns.ts"

export const accounts = `
create table server_facts (name text primary key, value text not null);

create table users (
  id uuid primary key,
  email text not null unique,
  name text not null,
  password_hash text not null,
  is_platform_admin boolean not null default false,
  is_disabled boolean not null default false,
  created_at timestamptz not null default now()
);

create table sessions (
  hash text primary key,
  user_id uuid not null references users on delete cascade,
  expires_at timestamptz not null
);
create index on sessions (user_id);

-- Without a user, it makes the first owner; with one, it sets that user's password.
create table one_time_links (
  hash text primary key,
  user_id uuid references users on delete cascade,
  expires_at timestamptz not null
);

create table rate_limits (key text primary key, hits integer not null, expires_at timestamptz not null);

-- Deleted workspaces and projects whose artifacts are yet to be removed.
create table discarded (id uuid primary key);

create table workspaces (
  id uuid primary key,
  name text not null,
  plan text,
  created_at timestamptz not null default now()
);

create table members (${owned},
  user_id uuid not null references users on delete cascade,
  role text not null,
  unique (workspace_id, user_id)
);
create index on members (user_id);

create table invitations (${owned},
  email text not null,
  role text not null,
  hash text not null unique,
  ${link("invited_by", "members")},
  expires_at timestamptz not null,
  unique (workspace_id, email)
);

create table tokens (${owned},
  kind text not null,
  name text not null,
  role text,
  user_id uuid references users,
  -- A personal token dies with the membership, and stays dead if its owner comes back.
  ${link("member_id", "members")},
  hash text not null unique,
  hint text not null,
  expires_at timestamptz,
  revoked_at timestamptz,
  last_used_at timestamptz
);

-- An entry without a workspace is about an account or the platform.
create table audit_entries (${owned.replace("not null references", "references")},
  action text not null,
  actor_kind text not null,
  actor_name text not null,
  user_id uuid,
  token_id uuid,
  surface text not null,
  subjects jsonb not null,
  details json not null
);
create index on audit_entries (workspace_id, action, id);
create index on audit_entries using gin (subjects);

create table usage_counters (
  workspace_id uuid not null,
  surface text not null,
  action text not null,
  user_id uuid,
  at timestamptz not null
);
create index on usage_counters (at);
`
