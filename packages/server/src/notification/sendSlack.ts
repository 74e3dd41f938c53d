import type { Envelope, Receipt } from "./Message.ts"
import { type Line, post } from "./post.ts"

/** Slack rejects a whole message that passes any of these. */
const most = { blocks: 50, header: 150, section: 3000 }

const entities: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" }

/** Disarms `<!channel>` and links, then cuts between entities and between characters. */
const escaped = (text: string, mostCharacters: number) => {
  const whole = text.replace(/[&<>]/g, (it) => entities[it] ?? it)
  if (whole.length <= mostCharacters) return whole
  return `${whole.slice(0, mostCharacters - 1).replace(/&\w*$|\p{Surrogate}$/u, "")}…`
}

const plain = (text: string, mostCharacters: number) => ({
  type: "plain_text",
  text: escaped(text, mostCharacters),
  emoji: false
})

/** Only Vera's own links are markup, so a page's `*` and `_` stay as they are. */
export const slackPayload = ({ message, workspaceUrl }: Envelope) => {
  const linksBlock = (links: Envelope["message"]["sections"][number]["links"]) => {
    const text = links.map(({ label, path }) => `<${workspaceUrl}${path}|${label}>`).join("  ·  ")
    return { type: "context", elements: [{ type: "mrkdwn", text, verbatim: true }] }
  }
  const blocks = [
    { type: "header", text: plain(message.title, most.header) },
    ...message.sections.flatMap(({ lines, links }) => [
      { type: "section", text: plain(lines.join("\n"), most.section) },
      ...(links.length > 0 ? [linksBlock(links)] : [])
    ])
  ]
  const rest = linksBlock([{ label: "The rest is in the dashboard", path: "" }])
  return {
    text: escaped(message.title, most.section),
    mrkdwn: false,
    unfurl_links: false,
    blocks: blocks.length > most.blocks ? [...blocks.slice(0, most.blocks - 1), rest] : blocks
  }
}

export const sendSlack = async (url: string, envelope: Envelope, line: Line): Promise<Receipt> => {
  const { status, start, retryAfterSeconds } = await post(url, JSON.stringify(slackPayload(envelope)), {}, line)
  // Slack answers with one word. Any other page may quote the address, which is the secret.
  const word = /^[a-z_]{1,60}$/.exec(start.trim())?.[0]
  const outcome = `HTTP ${status}${word ? `: ${word}` : ""}`
  if (status === 200 && word === "ok") return { fate: "delivered", outcome }
  if (status === 429 || status >= 500) return { fate: "retry", outcome, retryAfterSeconds }
  if (status === 410) return { fate: "gone", outcome }
  return { fate: "refused", outcome: word ? outcome : `${outcome}, and not from a Slack webhook. Check the address.` }
}
