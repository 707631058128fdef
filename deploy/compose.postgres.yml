# Keeps the rooms in PostgreSQL. Choose a password of letters and digits, and run:
#   POSTGRES_PASSWORD=... docker compose -f docker-compose.yml -f deploy/compose.postgres.yml up --build

services:
  api:
    build:
      context: .
      args: {EXTRAS: postgres}

  web:
    environment:
      ROOMS_URL: postgresql://tictactoe:${POSTGRES_PASSWORD:?choose a password}@database/tictactoe
    depends_on:
      database:
        condition: service_started

  database:
    image: docker.io/library/postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tictactoe
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes: ["rooms:/var/lib/postgresql/data"]

volumes:
  rooms:
