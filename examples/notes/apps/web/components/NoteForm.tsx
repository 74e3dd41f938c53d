"use client"

import { countWords } from "@notes/text"
import { useActionState, useState } from "react"
import { createNote } from "../app/new/actions"

export function NoteForm() {
  const [problem, action] = useActionState(createNote, undefined)
  const [words, setWords] = useState(0)
  return (
    <form action={action}>
      <label>
        Title
        <input name="title" />
      </label>
      <label>
        Body
        <textarea name="body" onInput={(event) => setWords(countWords(event.currentTarget.value))} />
      </label>
      <small data-testid="word-count">{words} words</small>
      {problem && <p data-testid="problem">{problem}</p>}
      <button type="submit">Save</button>
    </form>
  )
}
