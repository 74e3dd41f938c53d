import { countWords } from "@notes/text"
import { notFound } from "next/navigation"
import { findNote } from "../../../lib/notes"

export default async function NotePage({ params }: { params: Promise<{ slug: string }> }) {
  const note = findNote(decodeURIComponent((await params).slug))
  if (!note) notFound()
  return (
    <>
      <h1>{note.title}</h1>
      <p>{note.body}</p>
      <small data-testid="length">{countWords(note.body)} words</small>
    </>
  )
}
