import { MAX_TITLE_LENGTH } from "@notes/text"

export default function AboutPage() {
  return (
    <>
      <h1>About</h1>
      <p>Short notes, with titles of up to {MAX_TITLE_LENGTH} characters.</p>
    </>
  )
}
