import { excerpt } from "@notes/text"
import Link from "next/link"
import type { Note } from "../lib/notes"
import styles from "./NoteCard.module.css"

export function NoteCard({ note }: { note: Note }) {
  return (
    <article className={styles.card}>
      <Link href={`/notes/${note.slug}`}>{note.title}</Link>
      <p>{excerpt(note.body)}</p>
    </article>
  )
}
