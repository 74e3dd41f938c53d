const { LAB_SETUP_LINK = "http://127.0.0.1/", LAB_SHOP_URL = "" } = process.env

/** What `start.mjs` has started. The setup project makes `admin`, the server's first owner. */
export const lab = {
  setupLink: LAB_SETUP_LINK,
  url: new URL(LAB_SETUP_LINK).origin,
  shopUrl: LAB_SHOP_URL,
  admin: { name: "Ada Admin", email: "ada@example.com", password: "a password for tests" }
}
