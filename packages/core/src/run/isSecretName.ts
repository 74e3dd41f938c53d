/** Whether the name of a variable says that its value is a secret. */
export const isSecretName = (name: string): boolean =>
  /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|(^|_)(KEY|PASS|AUTH|COOKIE)(_|$)/i.test(name)
