import { pathOf } from "../page/patternOf.ts"

const logOut =
  /\b(log|sign) ?(out|off)\b|\b(end|kill) session\b|\b(abmelden|ausloggen|d[eé]connexion|d[eé]connecter|cerrar sesi[oó]n|uitloggen|afmelden|wyloguj|logga ut|sair|salir|esci)\b|ログアウト|退出|注销|登出|로그아웃|выйти|выход/iu
const verbs =
  "delete|del|destroy|remove|erase|purge|wipe|drop|revoke|deactivate|disable|enable|unsubscribe|cancel|reset|clear|flush|terminate|approve|reject|accept|decline|toggle|ban|suspend|unfollow|unlink|leave|disconnect|impersonate|refund|restart|shutdown|publish|unpublish|resend|regenerate|rotate|vote|upvote|downvote|duplicate|add to|mark (as|read|all)|empty (cart|trash|basket)|close (my )?account|switch (user|account)|set (lang|language|locale|currency|theme)|löschen|entfernen|supprimer|eliminar|borrar|excluir|elimina|verwijderen|削除|删除|удалить"
const startsWithVerb = new RegExp(`^(${verbs})(?! (policy|policies|requests)$)( |$)`, "u")
const endsWithVerb = / (delete|destroy|remove|purge|revoke|deactivate|unsubscribe|cancel|toggle|löschen|entfernen)$/u
/** These name a page as well, unless they are done to a record. */
const verbOnRecord =
  /(\d|[\da-f]{8})\/(archive|trash|restore|complete|done|close|confirm|pay|like|star|follow|copy|clone|run|retry|send|start|stop)\/?$|\/(cart|basket|wishlist)\/(add|empty)\b/i
const actingParameter = /^(action|do|op|cmd|command|task|act|method|_method|mode|route|r)$/i

/** The words of a path's segment, a name or a label, in lower case. */
export const toWords = (text: string): string =>
  (new URLSearchParams(`text=${text.replaceAll("&", " ")}`).get("text") ?? "")
    .replace(/\.(html?|php|aspx?|jsp|json|do)$/, "")
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase()

/** A long text, such as the title of an article, is about a thing and does not do it. */
export const isDestructiveText = (text: string): boolean => {
  const words = toWords(text.slice(0, 200))
  const { length } = words.split(" ")
  return length <= 6 && (logOut.test(words) || startsWithVerb.test(words) || (length <= 4 && endsWithVerb.test(words)))
}

/** Whether opening an address may log out or change data, by its own words. */
export const isDestructiveAddress = (address: string): boolean => {
  const path = pathOf(address)
  const parameters = [...address.matchAll(/\?([^#]*)/g)].flatMap(([, query]) => [...new URLSearchParams(query)])
  const commands = parameters.flatMap(([name, value]) => [
    name,
    ...(actingParameter.test(name) ? value.split("/") : [])
  ])
  return verbOnRecord.test(path) || [...path.split(/[/#!]/), ...commands].some(isDestructiveText)
}
