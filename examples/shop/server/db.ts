import sqlite, { type BindValues } from "node-sqlite3-wasm"

export const db = new sqlite.Database(process.env.DATABASE ?? ":memory:")

db.exec(`
  create table if not exists users (
    id integer primary key, name text not null, email text not null unique, passwordHash text not null,
    role text not null, language text not null default 'en'
  );
  create table if not exists sessions (token text primary key, userId integer not null references users);
  create table if not exists products (
    slug text primary key, name text not null, description text not null, category text not null,
    priceCents integer not null, stock integer not null
  );
  create table if not exists orders (
    id integer primary key, userId integer not null references users, address text not null,
    status text not null, placedAt text not null, quote text not null
  );
`)

export function select<Row>(sql: string, values?: BindValues): Row[] {
  return db.all(sql, values) as Row[]
}
