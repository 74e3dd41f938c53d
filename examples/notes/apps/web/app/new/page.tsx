import { NoteForm } from "../../components/NoteForm"

export const dynamic = "force-dynamic"

export default function NewNotePage() {
  return (
    <>
      <h1>New note</h1>
      <NoteForm />
    </>
  )
}
