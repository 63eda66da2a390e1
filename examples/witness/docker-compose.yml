# A witness, for a computer that the campaign's host does not control. See docs/running-a-witness.md.
services:
  witness:
    build: ../..
    command: ["reckon", "witness", "--state", "/data"]
    restart: unless-stopped
    environment:
      RECKON_WITNESS_LINKS: ${RECKON_WITNESS_LINKS:-}
    volumes:
      # Its key and its memory. Never restore this volume from a backup.
      - witness:/data
    healthcheck:
      disable: true  # The image's own asks a server.
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  witness:
