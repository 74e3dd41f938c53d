import { fileURLToPath } from "node:url"
import express from "express"
import { sendError } from "./errors"
import { accountRoutes } from "./routes/account"
import { adminRoutes } from "./routes/admin"
import { catalogueRoutes } from "./routes/catalogue"
import { orderRoutes } from "./routes/orders"

const site = fileURLToPath(new URL("../dist", import.meta.url))

export function createApp() {
  const app = express()
  app.use(express.json())
  app.get("/api/health", (_request, response) => response.json({ ok: true }))
  app.use(accountRoutes, catalogueRoutes, orderRoutes, adminRoutes)
  app.use("/api", (_request, response) => response.status(404).json({ code: "notFound" }))
  app.use(express.static(site))
  app.get("/{*page}", (_request, response) => response.sendFile("index.html", { root: site }))
  app.use(sendError)
  return app
}
