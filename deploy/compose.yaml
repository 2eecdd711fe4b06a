# Set POSTGRES_PASSWORD (letters and digits) and SAYMAIL_SECRET_KEY in deploy/.env, then:
#   docker compose -f deploy/compose.yaml up -d
name: saymail

x-saymail: &saymail
  build: ..
  restart: unless-stopped
  stop_grace_period: 50s
  environment:
    SAYMAIL_DATABASE_URL: postgresql://saymail:${POSTGRES_PASSWORD:?}@database/saymail
    SAYMAIL_SECRET_KEY: ${SAYMAIL_SECRET_KEY:?}
    SAYMAIL_PUBLIC_URL: ${SAYMAIL_PUBLIC_URL:-}
    # The port is open on loopback only, so whatever calls is your own proxy.
    FORWARDED_ALLOW_IPS: "*"
  volumes:
    - data:/data
    - models:/models
  depends_on:
    database:
      condition: service_healthy

services:
  server:
    <<: *saymail
    ports:
      - 127.0.0.1:8765:8765

  worker:
    <<: *saymail
    command: worker
    healthcheck:
      disable: true

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: saymail
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U saymail
      interval: 2s
      retries: 30

volumes:
  data:
  models:
  database:
