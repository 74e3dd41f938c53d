import Link from "next/link"
import type { ReactNode } from "react"
import "./globals.css"

export const metadata = { title: "Notes" }

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>
        <nav>
          <Link href="/">All notes</Link>
          <Link href="/new">New note</Link>
          <Link href="/about">About</Link>
        </nav>
        <main>{children}</main>
      </body>
    </html>
  )
}
