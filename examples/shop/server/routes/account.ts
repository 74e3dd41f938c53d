import { Router } from "express"
import { Role } from "../../shared/constants"
import { HttpError, requireText } from "../errors"
import { currentUser, endSession, requireUser, startSession } from "../sessions"
import { authenticate, createUser, updateProfile } from "../users"

export const accountRoutes = Router()

accountRoutes.post("/api/users", async (request, response) => {
  const { name, email, password } = request.body ?? {}
  const user = await createUser(requireText(name), requireText(email), requireText(password), Role.Member)
  startSession(response, user)
  response.status(201).json(user)
})

accountRoutes.post("/api/session", async (request, response) => {
  const { email, password } = request.body ?? {}
  const user = await authenticate(requireText(email), requireText(password))
  startSession(response, user)
  response.json(user)
})

accountRoutes.delete("/api/session", (request, response) => {
  endSession(request, response)
  response.json(null)
})

accountRoutes.get("/api/me", (request, response) => {
  response.json(currentUser(request))
})

accountRoutes.put("/api/me", (request, response) => {
  const { name, language } = request.body ?? {}
  if (language !== "en" && language !== "de") throw new HttpError(400, "invalid")
  response.json(updateProfile(requireUser(request).id, requireText(name), language))
})
