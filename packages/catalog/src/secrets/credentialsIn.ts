import { namesSecret } from "@vera/core/plain"

/** `URL` refuses a list of hosts, and takes `jdbc:postgresql://…` for a path. */
const urlPassword = /^[\w+.:-]+:\/\/[^\s/:]*:([^\s/]+)@/
const parameter = /(?:^(?=.*;)|[?&;]) ?([\w-]+)=([^&;]+)/g

/** The password and the keys in a URL or a connection string, which an app also prints by themselves. */
export const credentialsIn = (value: string): ReadonlyArray<string> => [
  ...(urlPassword.exec(value)?.slice(1) ?? []),
  ...Array.from(value.matchAll(parameter)).flatMap(([, name = "", text = ""]) =>
    namesSecret(name) || /^(account|api)?key$/i.test(name) ? text : []
  )
]
