import { slugify } from "@notes/text"

export interface Note {
  slug: string
  title: string
  body: string
}

const samples: Note[] = [
  { slug: "groceries", title: "Groceries", body: "Oats, lemons, rye bread, butter and coffee" },
  { slug: "reading-list", title: "Reading list", body: "Middlemarch, then Persuasion" }
]

// Next.js bundles this module once per route, and the routes must share one list.
const shared = globalThis as { notes?: Note[] }
shared.notes ??= samples
const notes = shared.notes

export function listNotes(): Note[] {
  return notes
}

export function searchNotes(query: string): Note[] {
  return notes.filter((note) => `${note.title} ${note.body}`.toLowerCase().includes(query.toLowerCase()))
}

export function findNote(slug: string): Note | undefined {
  return notes.findLast((note) => note.slug === slug)
}

export function addNote(title: string, body: string): Note {
  const note = { slug: slugify(title), title, body }
  notes.push(note)
  return note
}
