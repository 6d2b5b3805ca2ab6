# Todai Arena for a school, behind a TLS proxy on the host. docs/operations.md says how to make .env.
name: todai-arena

x-site: &site
  build: .
  init: true
  restart: unless-stopped
  env_file: [{path: .env, required: false}]
  environment:
    TODAI_SITE_URL: ${TODAI_SITE_URL:?the address that people use, such as https://arena.example.org}
    TODAI_SECRET_KEY: ${TODAI_SECRET_KEY:?see docs/operations.md}
    PGPASSWORD: ${POSTGRES_PASSWORD:?see docs/operations.md}
    DATABASE_URL: postgres://arena@postgres/arena
    REDIS_URL: redis://redis
    WEB_CONCURRENCY: ${WEB_CONCURRENCY:-0}  # 0 leaves it to the number of cores
  volumes: [data:/data, models:/models]
  depends_on:
    prepare: {condition: service_completed_successfully}
  logging: &logging {driver: local}  # it rotates, which the default does not

x-worker: &worker
  <<: *site
  stop_grace_period: 30s
  healthcheck: {test: [CMD, todai, worker, --check], interval: 60s, timeout: 30s, start_period: 60s}

services:
  # Migrates and loads the samples, once, before anything else starts.
  prepare:
    <<: *site
    command: todai prepare
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  web:
    <<: *site
    command: gunicorn todai_site.wsgi --bind 0.0.0.0:8000 --config python:todai_site.operations.gunicorn_settings
    ports: ["127.0.0.1:${TODAI_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      timeout: 15s
      start_period: 30s

  interactive:
    <<: *worker
    command: todai worker --queue interactive

  batch:
    <<: *worker
    command: todai worker --queue batch
    cpu_shares: 128  # students first

  gpu:
    <<: *worker
    profiles: [gpu]
    build: {context: ., args: {TORCH_INDEX: "https://pypi.org/simple"}}
    command: todai worker --queue batch
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: arena
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/operations.md}
    volumes: [database:/var/lib/postgresql/data]
    shm_size: 256mb
    logging: *logging
    # Over TCP: on its socket the server already answers while the image is still setting it up.
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, arena], interval: 5s, retries: 12}

  # Messages are only hints, so nothing is saved.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --appendonly, "no"]
    logging: *logging
    healthcheck: {test: [CMD, redis-cli, ping], interval: 5s, retries: 12}

volumes:
  data:
  models:
  database:
