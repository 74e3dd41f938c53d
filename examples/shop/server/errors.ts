import type { NextFunction, Request, Response } from "express"

/** A refusal. Its code is a key under `errors` in the translations. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly code: string
  ) {
    super(code)
  }
}

export function sendError(error: unknown, _request: Request, response: Response, next: NextFunction) {
  if (error instanceof HttpError) response.status(error.status).json({ code: error.code })
  else next(error)
}

export function requireText(value: unknown): string {
  if (typeof value !== "string" || value.trim() === "") throw new HttpError(400, "invalid")
  return value
}
