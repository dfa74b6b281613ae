# Two replicas on one Valkey. Start with:  CCW_ADMIN_TOKEN=$(openssl rand -hex 32) docker compose up --build
x-replica: &replica
  build: .
  restart: unless-stopped
  environment:
    CCW_STORE: redis://valkey:6379
    CCW_ADMIN_TOKEN: ${CCW_ADMIN_TOKEN:?set CCW_ADMIN_TOKEN to a long random string}
  depends_on:
    valkey:
      condition: service_healthy

services:
  ccw-1:
    <<: *replica
    ports: ["127.0.0.1:8080:8080"]

  ccw-2:
    <<: *replica
    ports: ["127.0.0.1:8081:8080"]

  # It has no published port, so only the replicas reach it.
  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    command: ["valkey-server", "--appendonly", "yes", "--maxmemory-policy", "noeviction"]
    volumes: ["valkey-data:/data"]
    healthcheck:
      test: ["CMD", "valkey-cli", "ping"]
      interval: 5s

volumes:
  valkey-data:
