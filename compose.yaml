# An API, workers and Postgres. docs/server.md says what to put in .env first.
x-vera: &vera
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    DATABASE_URL: postgres://vera:${POSTGRES_PASSWORD:?set it in .env}@postgres/vera
    VERA_VAULT_KEY: ${VERA_VAULT_KEY:?set it in .env}
    VERA_PUBLIC_URL: ${VERA_PUBLIC_URL:-http://localhost:4800}
  volumes:
    - artifacts:/data

services:
  api:
    <<: *vera
    command: [--mode, api]
    ports:
      - 127.0.0.1:4800:4800
  worker:
    <<: *vera
    command: [--mode, worker]
    shm_size: 1gb
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: vera
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, vera]
      interval: 2s
      retries: 30

volumes:
  artifacts:
  database:
