# Burnish with Qdrant. See docs/operate-and-secure.md, and docs/fleet.md for the profile "fleet".
# Untested: it passes `docker compose config`, but has never been started.
name: burnish

x-burnish: &burnish
  build:
    context: .
    args:
      UID: ${BURNISH_UID:-1000}
      GID: ${BURNISH_GID:-1000}
  # Reaps the processes that checks leave behind.
  init: true
  # Longer than the drain after SIGTERM.
  stop_grace_period: 30s
  restart: unless-stopped
  # For a model server on the host.
  extra_hosts: ["host.docker.internal:host-gateway"]

x-environment: &environment
  QDRANT_URL: http://qdrant:6333
  # Empty without a password, and the server then works alone.
  BURNISH_REDIS_URL: ${BURNISH_REDIS_PASSWORD:+redis://:${BURNISH_REDIS_PASSWORD}@valkey:6379}
  # Those without a value are passed on where they are set.
  BURNISH_MODEL:
  OPENAI_API_KEY:
  OPENAI_BASE_URL:
  ANTHROPIC_API_KEY:
  ANTHROPIC_BASE_URL:

services:
  burnish:
    <<: *burnish
    depends_on: [qdrant]
    ports: ["127.0.0.1:7878:7878"]
    volumes:
      - type: bind
        source: ${BURNISH_REPO:?Set BURNISH_REPO to the path of a git checkout}
        target: /repo
      - data:/data
    environment:
      <<: *environment
      BURNISH_TOKEN:
      GITHUB_TOKEN:
      GITHUB_APP_ID:
      GITHUB_APP_PRIVATE_KEY:
      GITHUB_API_URL:
      GITHUB_WEBHOOK_SECRET:
      BURNISH_CALLBACK_SECRET:

  # It has no key, so it publishes no port.
  qdrant:
    # Keep this within one minor version of @qdrant/js-client-rest.
    image: qdrant/qdrant:v1.18.3
    restart: unless-stopped
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes:
      - qdrant:/qdrant/storage

  # It sees neither the checkout nor the server's data.
  worker:
    <<: *burnish
    profiles: [fleet]
    depends_on: [burnish, valkey]
    command: [burnish, worker, --server, "http://burnish:7878"]
    # The image's check asks a server, and a worker opens no port.
    healthcheck:
      disable: true
    # Each worker takes a folder of its own in it, which keeps its clones and environments for the next.
    volumes:
      - workers:/data
    environment:
      <<: *environment
      BURNISH_TOKEN: ${BURNISH_WORKER_TOKEN:-}

  # It publishes no port, and saves nothing: the server refills it from its record.
  valkey:
    image: valkey/valkey:8.1
    profiles: [fleet]
    restart: unless-stopped
    user: valkey
    environment:
      BURNISH_REDIS_PASSWORD:
    # The shell insists on the password. Compose would do so even where this profile is off.
    command:
      - sh
      - -c
      - exec valkey-server --save '' --requirepass "$${BURNISH_REDIS_PASSWORD:?Set it to start the fleet}"

volumes:
  data:
  qdrant:
  workers:
