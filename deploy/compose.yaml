# Five services and PostgreSQL. See docs/deploy.md.
name: tripgraph

x-service: &service
  image: tripgraph
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: ["/tmp", "/data:uid=10001,mode=0700"]
  stop_grace_period: 20s

x-secret: &secret
  TRIPGRAPH_SECRET: ${TRIPGRAPH_SECRET:?set it to a long random text}

x-database: &database
  TRIPGRAPH_DATABASE_URL: postgresql://tripgraph:${POSTGRES_PASSWORD:?set it to random letters and digits}@postgres/tripgraph

x-model: &model
  TRIPGRAPH_MODEL: ${TRIPGRAPH_MODEL:-}
  TRIPGRAPH_MODEL_PRICES: ${TRIPGRAPH_MODEL_PRICES:-}
  OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}
  OPENAI_API_KEY: ${OPENAI_API_KEY:-}

services:
  gateway:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [serve, gateway, --host, 0.0.0.0]
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:50051:50051"]
    environment:
      <<: [*secret, *database]
      TRIPGRAPH_MODEL: ${TRIPGRAPH_MODEL:-}
      TRIPGRAPH_MODEL_PRICES: ${TRIPGRAPH_MODEL_PRICES:-}
      TRIPGRAPH_SIGNAL_ADDRESS: signal:50052
      TRIPGRAPH_SLOT_ADDRESS: slot:50053
      TRIPGRAPH_GRAPH_ADDRESS: graph:50054
      TRIPGRAPH_REASONING_ADDRESS: reasoning:50055
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8080/readyz')"]
      interval: 10s

  signal:
    <<: *service
    command: [serve, signal, --host, 0.0.0.0]
    environment:
      <<: [*secret, *model]

  slot:
    <<: *service
    command: [serve, slot, --host, 0.0.0.0]
    environment: *secret

  graph:
    <<: *service
    command: [serve, graph, --host, 0.0.0.0]
    environment: *secret

  reasoning:
    <<: *service
    command: [serve, reasoning, --host, 0.0.0.0]
    environment:
      <<: [*secret, *database, *model]
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tripgraph
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tripgraph]
      interval: 2s
      retries: 30

volumes:
  database:
