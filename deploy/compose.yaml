# Two instances on PostgreSQL behind nginx:
#   POSTGRES_PASSWORD=... docker compose -f deploy/compose.yaml up --build --detach
name: lifecast

x-instance: &instance
  build: ..
  read_only: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://lifecast:${POSTGRES_PASSWORD:?choose a password of letters and digits}@database/lifecast
    LIFECAST_TRUSTED_PROXIES: "1"
  depends_on:
    database:
      condition: service_healthy

services:
  lifecast-1:
    <<: *instance
    volumes: ["kernels-1:/data"]

  lifecast-2:
    <<: *instance
    volumes: ["kernels-2:/data"]

  database:
    image: postgres:15.14
    restart: unless-stopped
    environment:
      POSTGRES_USER: lifecast
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password of letters and digits}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "lifecast"]
      interval: 2s
      retries: 30

  nginx:
    image: nginx:1.28.0
    restart: unless-stopped
    ports: ["8000:80"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on: [lifecast-1, lifecast-2]

volumes:
  database:
  kernels-1:
  kernels-2:
