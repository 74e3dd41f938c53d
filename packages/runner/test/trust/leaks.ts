import { readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { unzipSync } from "fflate"

const formsOf = (secret) => {
  const json = JSON.stringify(secret).slice(1, -1)
  const base64 = (prefix) =>
    Buffer.from(prefix + secret)
      .toString("base64")
      .slice(4, -4)
  const html = secret.replace(/[&<>"]/g, (it) => `&#x${it.charCodeAt(0).toString(16)};`)
  const form = `${new URLSearchParams({ v: secret })}`.slice(2)
  // Both ends count, since a text that is cut short keeps only one.
  const ends = secret.length > 16 ? [secret.slice(0, 9), secret.slice(-12)] : []
  return [
    secret,
    json,
    JSON.stringify(json).slice(1, -1),
    encodeURIComponent(secret),
    form,
    html,
    ...ends,
    ...["", "a", "ab"].map(base64).filter((it) => it.length > 5)
  ]
}

/** Every file below a folder, and every entry of those that are archives. */
export const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => statSync(join(folder, name)).isFile())
    .flatMap((name) => {
      const bytes = readFileSync(join(folder, name))
      const entries = name.endsWith(".zip") ? Object.entries(unzipSync(bytes)) : []
      return [[name, bytes], ...entries.map(([entry, content]) => [`${name}/${entry}`, Buffer.from(content)])]
    })

/** Where any form of any secret stands, in a result or in any byte below a folder. */
export const leaks = (secrets, result, folder) =>
  [["the result", Buffer.from(JSON.stringify(result))], ...(folder ? contentsOf(folder) : [])].flatMap(
    ([name, bytes]) =>
      secrets
        .flatMap(formsOf)
        .flatMap((form) => (bytes.includes(form) || name.includes(form) ? `${form} in ${name}` : []))
  )
