import { Role } from "../shared/constants"
import products from "./data/products.json"
import { db, select } from "./db"
import { createUser } from "./users"

const DEMO_PASSWORD = "espresso-please"

export async function seed() {
  if (select("select 1 from products").length > 0) return
  for (const { slug, name, description, category, priceCents, stock } of products) {
    db.run("insert into products values (?, ?, ?, ?, ?, ?)", [slug, name, description, category, priceCents, stock])
  }
  await createUser("Mia Member", "mia@example.com", DEMO_PASSWORD, Role.Member)
  await createUser("Ada Admin", "ada@example.com", DEMO_PASSWORD, Role.Admin)
}
