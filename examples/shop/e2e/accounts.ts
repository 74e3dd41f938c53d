export const PASSWORD = "espresso-please"

export const member = { email: "mia@example.com", state: ".auth/member.json" }
export const admin = { email: "ada@example.com", state: ".auth/admin.json" }

export const signedOut = { cookies: [], origins: [] }
