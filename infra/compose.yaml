# The stack of local-cluster.sh in containers. It has no passwords of its own:
#   (umask 077; infra/new-secrets.sh > infra/.env)
#   DATA=/folder/of/pdfs docker compose -f infra/compose.yaml up --build
name: fontmill

x-fontmill: &fontmill
  image: fontmill
  pull_policy: never
  init: true
  restart: unless-stopped

x-data: &data ${DATA:?name a folder of inputs, which the containers see as /data}:/data:ro

x-spark: &spark
  SPARK_ADDRESS: spark-master:7077
  SPARK_SECRET: ${SPARK_SECRET:?write infra/.env with infra/new-secrets.sh}

x-airflow-environment: &airflow-environment
  FONTMILL_CONFIG: /etc/fontmill.toml
  AIRFLOW__API__BASE_URL: http://127.0.0.1:${PORT:-8080}

x-airflow: &airflow
  <<: *fontmill
  env_file: [lake.env, airflow.env]
  environment: *airflow-environment
  volumes:
    - *data
    - ./fontmill.toml:/etc/fontmill.toml:ro
    - logs:/home/fontmill/airflow/logs
  depends_on:
    set-up: {condition: service_completed_successfully}

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_DB: postgres
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?write infra/.env with infra/new-secrets.sh}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, airflow, -d, postgres]
      interval: 5s
      retries: 20

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: >-
      server -dir=/data -ip=127.0.0.1 -master.telemetry=false
      -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0 -s3.iam=false
      -master.volumeSizeLimitMB=1024 -volume.max=0
    env_file: [lake.env, seaweedfs.env]
    ports:
      - 127.0.0.1:${S3_PORT:-8086}:8333
    volumes:
      - s3:/data
    healthcheck:
      test: [CMD, wget, -qO, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      retries: 20

  spark-master:
    <<: *fontmill
    command: [spark-master, "8081"]
    environment: *spark
    ports:
      - 127.0.0.1:${SPARK_UI_PORT:-8081}:8081
    depends_on:
      set-up: {condition: service_completed_successfully}

  spark-worker:
    <<: *fontmill
    command: [spark-worker, "8082"]
    scale: 2
    env_file: lake.env
    environment:
      <<: *spark
      SPARK_WORKER_CORES: ${SPARK_WORKER_CORES:-1}
      SPARK_WORKER_MEMORY: ${SPARK_WORKER_MEMORY:-2g}
    volumes:
      - *data
    depends_on: [spark-master]

  set-up:
    <<: *airflow
    build: {context: .., dockerfile: infra/Dockerfile}
    pull_policy: build
    command: [set-up]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      s3: {condition: service_healthy}

  api-server:
    <<: *airflow
    command: [api-server, "8080"]
    environment:
      <<: *airflow-environment
      AIRFLOW_ADMIN_PASSWORD: ${AIRFLOW_ADMIN_PASSWORD:?write infra/.env with infra/new-secrets.sh}
    ports:
      - 127.0.0.1:${PORT:-8080}:8080

  dag-processor:
    <<: *airflow
    command: [dag-processor]

  scheduler:
    <<: *airflow
    command: [scheduler]
    environment:
      <<: [*airflow-environment, *spark]

volumes:
  logs:
  postgres:
  s3:
