# irmill as separate services. See docs/operations.md.
#
#   export IRMILL_TOKEN=... IRMILL_DB_PASSWORD=...
#   docker compose up --build --wait --scale midend-svc=4
name: irmill

x-service: &service
  build: .
  restart: unless-stopped
  # Longer than irmill.worker.drain, so that a worker can finish what it holds.
  stop_grace_period: 40s
  mem_limit: ${IRMILL_MEMORY:-2g}
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
  environment:
    IRMILL_TOKEN: ${IRMILL_TOKEN:?choose a token for the API}
    SERVER_ADDRESS: 0.0.0.0
    SERVER_PORT: "8080"
    SPRING_KAFKA_BOOTSTRAP_SERVERS: kafka:9092
    SPRING_DATASOURCE_URL: jdbc:postgresql://postgres:5432/postgres
    SPRING_DATASOURCE_USERNAME: irmill
    SPRING_DATASOURCE_PASSWORD: ${IRMILL_DB_PASSWORD:?choose a password for the database}
    # Passed on if they are set, to keep blobs in S3.
    IRMILL_BLOBS_S3_ENDPOINT:
    IRMILL_BLOBS_S3_BUCKET:
    IRMILL_BLOBS_S3_ACCESS_KEY:
    IRMILL_BLOBS_S3_SECRET_KEY:
    IRMILL_BLOBS_S3_REGION:
    IRMILL_BLOBS_S3_PREFIX:
    IRMILL_BLOBS_S3_PATH_STYLE:
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/actuator/health"]
    interval: 15s
    timeout: 10s
    start_period: 120s

services:
  results-store:
    <<: *service
    command: [results-store.jar]
    ports:
      - ${IRMILL_PUBLISH:-127.0.0.1:8080}:8080

  frontend-svc:
    <<: *service
    command: [frontend-svc.jar]

  midend-svc:
    <<: *service
    command: [midend-svc.jar]

  backend-x86-svc:
    <<: *service
    command: [backend-x86-svc.jar]

  backend-amdgpu-svc:
    <<: *service
    command: [backend-amdgpu-svc.jar]

  kafka:
    image: apache/kafka:4.4.0
    user: appuser
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_NUM_PARTITIONS: "1"
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_SHARE_COORDINATOR_STATE_TOPIC_MIN_ISR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_GROUP_SHARE_MAX_SIZE: "1000"
      KAFKA_GROUP_SHARE_MAX_PARTITION_MAX_RECORD_LOCKS: "10000"
      KAFKA_GROUP_SHARE_PARTITION_MAX_RECORD_LOCKS: "10000"
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9092"]
      interval: 10s
      start_period: 60s

  postgres:
    image: postgres:18
    user: postgres
    restart: unless-stopped
    command: [postgres, -c, max_connections=300, -c, shared_buffers=512MB, -c, work_mem=32MB, -c, jit=off]
    shm_size: 256m
    environment:
      POSTGRES_USER: irmill
      POSTGRES_DB: postgres
      POSTGRES_PASSWORD: ${IRMILL_DB_PASSWORD:?choose a password for the database}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=irmill, --dbname=postgres]
      interval: 10s
      start_period: 60s

volumes:
  kafka:
  postgres:
