# Adds HTTPS to docker-compose.yml. `python3 run.py compose NAME` writes a .env that uses both files.
services:
  reckon:
    environment:
      RECKON_PUBLIC_URL: https://${RECKON_DOMAIN:?set it in .env}
      # Only Caddy and this machine can reach the service's port, and Caddy's address changes.
      RECKON_TRUSTED_PROXY: "*"

  caddy:
    image: caddy:2-alpine
    restart: unless-stopped
    environment:
      RECKON_DOMAIN: ${RECKON_DOMAIN:?set it in .env}
      RECKON_UPSTREAM: reckon:8000
    ports:
      - "80:80"
      - "443:443"
      - "443:443/udp"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      # The certificates. Without this, each start would ask for new ones, until it is refused.
      - caddy:/data
    depends_on: [reckon]
    security_opt: ["no-new-privileges:true"]

volumes:
  caddy:
