# The service, PostgreSQL and Redis. `python3 run.py compose` writes the .env file with the four secrets.
services:
  reckon:
    build: .
    restart: unless-stopped
    # Every setting in .env reaches the service.
    env_file: .env
    environment:
      RECKON_SECRET: ${RECKON_SECRET:?set it in .env}
      RECKON_HOST_TOKEN: ${RECKON_HOST_TOKEN:?set it in .env}
      RECKON_DATABASE_URL: postgresql://reckon@postgres/reckon
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      RECKON_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis
      RECKON_PUBLIC_URL: ${RECKON_PUBLIC_URL:-}
      RECKON_TRUSTED_PROXY: ${RECKON_TRUSTED_PROXY:-}
    ports:
      # Loopback, for an HTTPS proxy on the same machine: tokens must not cross a network in the clear.
      - "${RECKON_LISTEN:-127.0.0.1:8000}:8000"
    volumes:
      - reckon:/data
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: reckon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that the image starts to set itself up listens only on a socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=reckon"]
      interval: 5s
      retries: 12

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Everything in Redis is made again from the events, so it saves nothing.
    command: ["redis-server", "--save", "", "--requirepass", "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 12

volumes:
  reckon:
  postgres:
