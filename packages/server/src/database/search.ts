import type { Sql } from "./Database.ts"

/** For a `search_text` column. Case is folded here, since what the database folds depends on its locale. */
export const searchText = (...parts: ReadonlyArray<string>) => parts.join("\n").normalize("NFKC").toLowerCase()

/** The condition that `search_text` holds every word of a query. No character in it is special. */
export const holdsWords = (sql: Sql, query = "") => {
  const words = searchText(query).match(/\S+/g)
  return words ? sql.and(words.map((word) => sql`strpos(search_text, ${word}) > 0`)) : undefined
}
