# The bot with PostgreSQL. Put DISCORD_TOKEN and POSTGRES_PASSWORD in a file called .env beside
# this one, with any DREAMTABLE_… settings, then run:  docker compose up -d --build
name: dreamtable

services:
  bot:
    build: ..
    restart: unless-stopped
    env_file: .env
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?put it in deploy/.env}
      DREAMTABLE_DATABASE_URL: postgresql://dreamtable@database/dreamtable
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?put it in deploy/.env}
    depends_on:
      database:
        condition: service_healthy
    volumes:
      - data:/data # backups
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 20s
    logging: &rotated
      driver: local

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: dreamtable
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in deploy/.env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, which the image keeps shut while it first sets itself up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=dreamtable]
      interval: 5s
      retries: 12
    logging: *rotated

volumes:
  data:
  database:
