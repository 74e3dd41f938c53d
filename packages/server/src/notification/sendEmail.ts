import { once } from "node:events"
import { connect } from "node:net"
import type { ChannelDestination } from "@vera/sdk/api"
import { oneLine } from "@vera/sdk/report"
import { type Envelope, plainText, type Receipt } from "./Message.ts"
import type { Line } from "./post.ts"

type Mailer = Extract<ChannelDestination, { kind: "email" }>

export const portOf = ({ port, security }: Mailer) => port ?? (security === "tls" ? 465 : 587)

/** Plain text alone, in which nothing that a page says can become markup. */
export const sendEmail = async (mailer: Mailer, envelope: Envelope, line: Line): Promise<Receipt> => {
  const { createTransport } = await import("nodemailer")
  const port = portOf(mailer)
  const { host, from, to, user, password, security = port === 465 ? "tls" : "starttls" } = mailer
  // Nodemailer would resolve the name again, past the guard.
  const connection = connect({ ...line, host, port })
  try {
    await once(connection, "connect")
    connection.on("error", () => {})
    const { rejected = [] } = await createTransport({
      host,
      port,
      getSocket: (_, done) => done(null, { connection }),
      secure: security === "tls",
      requireTLS: security === "starttls",
      ignoreTLS: security === "none",
      auth: user === undefined ? undefined : { user, pass: password }
    }).sendMail({
      from: { name: "Vera", address: from },
      to: [...to],
      subject: envelope.message.title,
      text: plainText(envelope),
      messageId: `<${envelope.id}@vera>`,
      headers: { "Auto-Submitted": "auto-generated" }
    })
    return {
      fate: "delivered",
      outcome: `Accepted${rejected.length > 0 ? `, but not for ${rejected.join(", ")}` : ""}`
    }
  } catch (error) {
    const { responseCode, response, code, message } = Object(error)
    // Nodemailer gives every fault of a socket one code, and only its message tells a bad certificate apart.
    if (code === "ESOCKET") return { fate: "retry", outcome: `The connection failed: ${oneLine(`${message}`, 200)}` }
    if (typeof responseCode !== "number") throw error
    // The answer to a login may quote it.
    const words = code === "EAUTH" ? `${responseCode}: the login was refused` : oneLine(`${response}`, 200)
    const advice = code === "ETLS" ? ". The mail server did not start TLS." : ""
    return { fate: responseCode >= 500 ? "refused" : "retry", outcome: `SMTP ${words}${advice}` }
  } finally {
    connection.destroy()
  }
}
