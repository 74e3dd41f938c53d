import { type NextRequest, NextResponse } from "next/server"

function redirectShortLink(request: NextRequest) {
  return NextResponse.redirect(new URL(request.nextUrl.pathname.replace("/n/", "/notes/"), request.url))
}

function forbidIndexing() {
  const response = NextResponse.next()
  response.headers.set("x-robots-tag", "noindex")
  return response
}

export function middleware(request: NextRequest) {
  return request.nextUrl.pathname.startsWith("/n/") ? redirectShortLink(request) : forbidIndexing()
}

export const config = { matcher: ["/n/:slug", "/api/:path*"] }
