import { namesSecret } from "@vera/core/plain"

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
