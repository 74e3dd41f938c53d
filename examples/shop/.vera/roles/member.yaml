# Signing in through the API keeps the sign-in page out of what every other test depends on.
steps:
  - action: http
    method: POST
    url: /api/session
    json: { email: mia@example.com, password: "{{secret.SHOP_PASSWORD}}" }
  # A closing GET is how Vera checks the session in later runs, so that it need not log in again.
  - action: http
    url: /api/me
    expect: { json: { email: mia@example.com } }
