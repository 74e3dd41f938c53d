/** Private keys, and the keys of well-known services, which need no name to be recognised. */
export const keyShapes =
  /\b(?:gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[abprs]-[\w-]{10,}|[sr]k_(?:live|test)_\w{10,}|sk-[\w-]{32,}|AKIA[A-Z\d]{16}|AIza[\w-]{35}|PMAK-[\w-]{20,})|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+-----END [A-Z ]*PRIVATE KEY-----/g
