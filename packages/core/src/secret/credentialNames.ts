// One vocabulary, read as strictly as each use can afford.

const passwords = "PASS_?(WORD|WD|PHRASE|CODE|WORT)"
const keys = "(API|ACCESS|PRIVATE|SECRET|AUTH|APP|SUBSCRIPTION|LICENSE|FUNCTIONS|MASTER|CLIENT|SIGNING|SESSION)_?KEY"
const sessionIds = "SESS(ION)?_?ID"
const codes = "(AUTH|AUTHORIZATION|RECOVERY|BACKUP)_?CODE"
const proofs = "AUTHORIZATION|SESSION|SIGNATURE|COOKIE|SAMLRESPONSE"
/** These are parts of harmless words too, so each counts only as a whole word. */
const shortPasswords = "PASS|PWD?|PSW|SENHA|KENNWORT|CONTRASENA"
const shortProofs = "AUTH|AUTHENTICATION|JWT|BEARER|SID|SIG|CSRF|XSRF|T?OTP|PIN|CVV|CVC|ASSERTION|VERIFIER"

/** `X-Api-Key` and `user[apiKey]` as environment variables are named. */
export const constantCase = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[^A-Za-z\d]+/g, "_")
    .replace(/^_|_$/g, "")
    .toUpperCase()

const anyPassword = new RegExp(`${passwords}|(^|_)(${shortPasswords})(_|\\d|$)`)
const anyCredential = new RegExp(
  `TOKEN(?!IZ|S)|SECRET(?!AR)|CREDENTIAL|${keys}|${sessionIds}|${codes}S?$|(^|_)(${proofs}|COOKIES|${shortProofs})$`
)
/** Names that say something about a credential without holding it. */
const aboutCredential =
  /_(URL|URI|ENDPOINT|PATH|FILE|TYPE|NAME|LENGTH|COUNT|METHOD|EXPIRY|EXPIRES|IN|AT|TTL|HINT|ERROR|MESSAGE|LABEL|POLICY|REQUIRED|ENABLED|SELECTOR)$|^(MAX|MIN|HAS|IS|SHOW)_|(^|_)PAGE_TOKEN$|ALLOW_CREDENTIALS/

/** Whether any word of a text means a password. */
export const mentionsPassword = (text: string): boolean => anyPassword.test(constantCase(text))

/** For an import, which reads a suite's own few names: any word of the name counts. */
export const isCredentialName = (name: string): boolean => {
  const words = constantCase(name)
  return (anyPassword.test(words) || anyCredential.test(words)) && !aboutCredential.test(words)
}

const secretEnding = new RegExp(
  `(TOKEN|SECRET|CREDENTIAL|CODEVERIFIER|SAMLREQUEST|${passwords}|${keys}|${sessionIds}|${codes}|${proofs}|(^|_)(SESS|TICKET|REFRESH|${shortPasswords}|${shortProofs}))S?$`
)
const passwordEnding = new RegExp(`${passwords}|(^|_)(${shortPasswords})$`)

/** For an app's traffic and code, where only the end of a name counts: `accessToken`, but not `token_type`. */
export const namesSecret = (name: string): boolean => {
  const words = constantCase(name.slice(-60))
    .replace(/[\d_]+/g, "_")
    .replace(/_$/, "")
  return secretEnding.test(words) || secretEnding.test(words.replaceAll("_", ""))
}

export const namesPassword = (name: string): boolean => passwordEnding.test(constantCase(name))

const secretVariable = new RegExp(
  `TOKEN|SECRET|CREDENTIAL|${passwords}|${keys}|(^|_)(KEY|PASS|AUTH|DSN)(_|$)|_(PWD|JWT)$`,
  "i"
)
/** Names that point at a secret, or say where or how to use it, without holding it. */
const pointerVariable = /_(SOCK|FILE|PATH|DIR|URL|URI|HOST|DOMAIN|ROUTE|NAME|TYPE|MODE|METHOD|PROVIDER|STRATEGY|TTL)$/i

/** For a process's environment, where `PWD` and `DESKTOP_SESSION` are the system's. */
export const isSecretVariable = (name: string): boolean => secretVariable.test(name) && !pointerVariable.test(name)
