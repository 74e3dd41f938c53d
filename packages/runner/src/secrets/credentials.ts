const secretEnding =
  /(token|secret|passw(or)?d|passphrase|passcode|credential|authorization|signature|cookie|session|sess(ion)?id|(api|access|private|secret|session|auth|license)key|(auth|authorization|recovery|backup)code|codeverifier|saml(response|request)|(^|_)(auth|jwt|sid|sess|otp|totp|pwd|pass|pin|sig|csrf|xsrf|bearer|ticket|refresh|assertion))s?$/
const passwordName = /passw(or)?[dt]|passphrase|passcode|(^|[^a-z])(pwd|pass)$/i

/** Whether a field, header or parameter holds a secret, by the end of its name: `accessToken`, but not `token_type`. */
export const namesSecret = (name: string): boolean => {
  const words = name
    .slice(-60)
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z]+/g, "_")
    .replace(/_$/, "")
  return secretEnding.test(words) || secretEnding.test(words.replaceAll("_", ""))
}

export const namesPassword = (name: string): boolean => passwordName.test(name)

/** Whether a value that has a secret's name can be one, and is not a label such as "Password" or an address. */
export const mayBeCredential = (value: string): boolean =>
  /^[!-~]{8,}$/.test(value) && !/^[A-Za-z][a-z]{0,14}[.:!]?$|^(https?:\/)?\/[a-z][a-z.:/-]|^\{\{|\*\*\*/.test(value)

/** Whether a value looks machine-made whatever its name: long, and not words, a date or an address. */
export const looksRandom = (value: string): boolean =>
  /^[\w.~+/=%:|-]{16,}$/.test(value) &&
  !/^\d{4}-\d\d-\d\d|^(https?:\/)?\/[a-z][a-z.:/-]/.test(value) &&
  (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) + (value.match(/[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0) >= 3

/** Cookies and storage keys name their purpose anywhere, as in `sb-auth-token.0` or `wordpress_logged_in_3f`. */
export const namesSession = (name: string): boolean =>
  namesSecret(name) || /sess|token|auth(?!or)|jwt|remember|logged|csrf|xsrf|refresh/i.test(name)
