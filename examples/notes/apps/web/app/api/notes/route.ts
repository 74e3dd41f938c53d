import { listNotes } from "../../../lib/notes"

export function GET() {
  return Response.json(listNotes().map(({ slug, title }) => ({ slug, title })))
}
