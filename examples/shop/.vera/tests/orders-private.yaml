name: The API keeps orders from visitors
role: null
rules: [orders-private]
steps:
  - action: http
    url: /api/orders
    expect:
      status: 401
      json: { code: signIn }
