export default function NoteNotFound() {
  return <h1>No such note</h1>
}
