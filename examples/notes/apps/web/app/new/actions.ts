"use server"

import { titleProblem } from "@notes/text"
import { redirect } from "next/navigation"
import { addNote } from "../../lib/notes"

export async function createNote(_problem: string | undefined, form: FormData): Promise<string | undefined> {
  const title = String(form.get("title"))
  const problem = titleProblem(title)
  if (problem) return problem
  redirect(`/notes/${encodeURIComponent(addNote(title, String(form.get("body"))).slug)}`)
}
