x-service: &service
  image: localhost/tictactoe  # the api service builds it for both
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-health: &health
  interval: 5s
  timeout: 3s
  retries: 5
  start_period: 10s

services:
  api:
    <<: *service
    build: .
    command: [tictactoe, api, --host, 0.0.0.0, --port, "5000"]
    # Without a host address, Docker would publish the port on every interface.
    ports: ["${PUBLISH_ON:-127.0.0.1}:${API_PORT:-5000}:5000"]
    environment:
      CORS_ORIGINS: ${CORS_ORIGINS:-}
      MAX_SEARCHES: ${MAX_SEARCHES:-}
      WEB_CONCURRENCY: ${WEB_CONCURRENCY:-}
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 5000); c.request('GET', '/health'); assert c.getresponse().status == 200"]

  web:
    <<: *service
    command: [tictactoe-web, --host, 0.0.0.0, --port, "5001"]
    ports: ["${PUBLISH_ON:-127.0.0.1}:${WEB_PORT:-5001}:5001"]
    environment:
      API_BASE_URL: http://api:5000
      API_TIMEOUT_SECONDS: ${API_TIMEOUT_SECONDS:-}
      FLASK_SECRET_KEY: ${FLASK_SECRET_KEY:-}
      FLASK_SECRET_KEY_FALLBACKS: ${FLASK_SECRET_KEY_FALLBACKS:-}
      MAX_ROOMS: ${MAX_ROOMS:-}
      REVIEWS_AT_ONCE: ${REVIEWS_AT_ONCE:-}
      ROOMS_PER_CALLER: ${ROOMS_PER_CALLER:-}
      TRUSTED_PROXIES: ${TRUSTED_PROXIES:-}
      WEB_CONCURRENCY: ${WEB_CONCURRENCY:-}
    # The rooms are kept here too, beside the secret.
    volumes: ["secret:/data"]
    depends_on:
      api:
        condition: service_healthy
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 5001); c.request('GET', '/health'); assert c.getresponse().status == 200"]

volumes:
  secret:
