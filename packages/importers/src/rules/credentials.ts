/** `X-Api-Key` and `user[apiKey]` as environment variables are named. */
export const constantCase = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[^A-Za-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .toUpperCase()

const password = /PASS_?(WORD|WD|PHRASE|CODE|WORT)|(^|_)(PASS|PWD?|PSW|SENHA|KENNWORT|CONTRASENA)(_|\d|$)/
const credential =
  /TOKEN(?!IZ|S)|SECRET(?!AR)|CREDENTIAL|(API|ACCESS|PRIVATE|AUTH|APP|SUBSCRIPTION|LICENSE|FUNCTIONS|MASTER|CLIENT|SIGNING|SESSION)_?KEY|SESS(ION)?_?ID|(AUTH|AUTHORIZATION|RECOVERY|BACKUP)_?CODES?$|(^|_)(AUTH|AUTHORIZATION|AUTHENTICATION|JWT|BEARER|SID|SESSION|SIG|SIGNATURE|CSRF|XSRF|T?OTP|PIN|CVV|CVC|COOKIES?|ASSERTION|VERIFIER|SAMLRESPONSE)$/
/** Names that say something about a credential without holding it. */
const pointer =
  /_(URL|URI|ENDPOINT|PATH|FILE|TYPE|NAME|LENGTH|COUNT|METHOD|EXPIRY|EXPIRES|IN|AT|TTL|HINT|ERROR|MESSAGE|LABEL|POLICY|REQUIRED|ENABLED|SELECTOR)$|^(MAX|MIN|HAS|IS|SHOW)_|(^|_)PAGE_TOKEN$|ALLOW_CREDENTIALS/

export const namesPassword = (text: string): boolean => password.test(constantCase(text))

export const isCredentialName = (name: string): boolean => {
  const words = constantCase(name)
  return (password.test(words) || credential.test(words)) && !pointer.test(words)
}

/** Whether a value is unlikely to stand anywhere by chance, so that it can be replaced wherever it does. */
export const isDistinctive = (value: string): boolean =>
  /\p{L}/u.test(value) ? value.length >= 12 || (value.length >= 6 && /[^\p{L}\s-]/u.test(value)) : value.length >= 12

/** Whether a value looks issued by a machine. */
export const isOpaque = (value: string): boolean => /^(?=.*\d)(?=.*[A-Za-z])[\w.~+/=%:|-]{16,}$/.test(value)

/** Tokens that their shape gives away: JWTs, private keys and the keys of well-known services. */
export const tokenShapes =
  /\beyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*|\b(?:gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{10,}|[sr]k_(?:live|test)_\w{10,}|sk-[\w-]{32,}|AKIA[A-Z\d]{16}|AIza[\w-]{35}|PMAK-[\w-]{20,})|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+-----END [A-Z ]*PRIVATE KEY-----/g
