import { NoteCard } from "../components/NoteCard"
import { listNotes, searchNotes } from "../lib/notes"

export default async function HomePage({ searchParams }: { searchParams: Promise<{ q?: string }> }) {
  const { q } = await searchParams
  const notes = q ? searchNotes(String(q)) : listNotes()
  return (
    <>
      <h1>Notes</h1>
      <form>
        <label>
          Search
          <input name="q" defaultValue={q} />
        </label>
      </form>
      {notes.map((note) => (
        <NoteCard key={note.slug} note={note} />
      ))}
    </>
  )
}
