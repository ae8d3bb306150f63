#!/usr/bin/env bash
# Runs the whole stack on loopback until Ctrl-C: Airflow on PostgreSQL, a Spark master with two workers, SeaweedFS.
# Usage: [PORT=8080] infra/local-cluster.sh [FOLDER]. FOLDER (default: .cluster) keeps the data between starts.
set -euo pipefail

infra=$(cd "$(dirname "$0")" && pwd)
port=${PORT:-8080}
workers=(1 2)
started=()

fail() {
  echo "local-cluster: $*" >&2
  exit 1
}

require() {
  command -v "$1" >/dev/null || fail "$1 is not on the PATH. $2"
}

# start NAME COMMAND...: in a process group of its own, so that stop() reaches its children too.
start() {
  set -m
  "${@:2}" </dev/null >>"$state/logs/$1.log" 2>&1 &
  set +m
  echo $! >"$state/pids/$1"
  started=("$1" "${started[@]}")
}

# await NAME PORT
await() {
  for _ in {1..300}; do
    kill -0 "$(<"$state/pids/$1")" 2>/dev/null || fail "$1 stopped. See $state/logs/$1.log"
    (: <"/dev/tcp/127.0.0.1/$2") 2>/dev/null && return
    sleep 1
  done
  fail "$1 did not start in five minutes. See $state/logs/$1.log"
}

# shellcheck disable=SC2329 # the trap calls it
stop() {
  trap '' INT TERM HUP
  local name pid
  for name in "${started[@]}"; do
    pid=$(<"$state/pids/$name")
    kill -TERM -- "-$pid" 2>/dev/null || true
    for _ in {1..150}; do
      kill -0 "$pid" 2>/dev/null || break
      sleep 0.2
    done
    kill -KILL -- "-$pid" 2>/dev/null || true
    rm "$state/pids/$name"
  done
}

# load FILE: exports its variables.
load() {
  set -a
  # shellcheck source=/dev/null
  . "$1"
  set +a
}

prepare() {
  local debian=(/usr/lib/postgresql/*/bin)
  PATH=${infra%/*}/.venv/bin:$PATH:${debian[-1]}
  local conda="Install it with: micromamba create -p TOOLS -c conda-forge postgresql seaweedfs; PATH=TOOLS/bin:\$PATH"
  require airflow "Run: make setup"
  require initdb "$conda"
  require weed "$conda"
  python - "$port" <<'EOF' || exit
import socket, sys
first = int(sys.argv[1])
for port in [*range(first, first + 10), *range(first + 10006, first + 10010)]:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        sys.exit(f"local-cluster: port {port} is taken. Stop what uses it, or set PORT to the first of ten free ports.")
EOF
  umask 077
  mkdir -p "$1"/{logs,pids,s3,airflow}
  state=$(cd "$1" && pwd)
  [[ -f $state/secrets.env ]] || "$infra/new-secrets.sh" >"$state/secrets.env"
  [[ -f $state/fontmill.toml ]] || cp "$infra/fontmill.toml" "$state"

  # Whatever installation or account this shell is set up for, the stack must not touch it.
  unset "${!AIRFLOW_@}" "${!AWS_@}" "${!FONTMILL_@}" "${!PG@}"
  # shellcheck source=/dev/null
  . "$state/secrets.env"
  export AIRFLOW_ADDRESS=127.0.0.1:$port SPARK_ADDRESS=127.0.0.1:$((port + 4))
  export POSTGRES_ADDRESS=127.0.0.1:$((port + 5)) S3_ADDRESS=127.0.0.1:$((port + 6))
  load "$infra/lake.env"

  echo "Installing the wheel"
  rm -rf "$state/site"
  python -m pip install -q --disable-pip-version-check --no-deps --target "$state/site" "${infra%/*}"
  export PYTHONPATH=$state/site FONTMILL_CONFIG=$state/fontmill.toml
  cd "$state"
}

start_postgres() {
  local as_owner=()
  mkdir -p postgres
  if ((EUID == 0)); then # PostgreSQL refuses to run as root
    as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
    chmod o+x .
    chown nobody postgres
    echo "$POSTGRES_PASSWORD" | install -o nobody -m 600 /dev/stdin postgres.password
  else
    echo "$POSTGRES_PASSWORD" >postgres.password
  fi
  [[ -f postgres/PG_VERSION ]] ||
    "${as_owner[@]}" initdb -D postgres -U airflow -E UTF8 --no-locale -A scram-sha-256 --pwfile postgres.password \
      >>logs/postgres.log
  rm postgres.password
  start postgres "${as_owner[@]}" postgres -D postgres -h 127.0.0.1 -p $((port + 5)) -k ''
}

start_s3() {
  load "$infra/seaweedfs.env"
  start s3 weed -logtostderr server -dir s3 -ip 127.0.0.1 -master.telemetry=false \
    -s3 -s3.port $((port + 6)) -s3.port.iceberg 0 -s3.iam=false \
    -master.port $((port + 7)) -volume.port $((port + 8)) -filer.port $((port + 9)) \
    -master.volumeSizeLimitMB 1024 -volume.max 0 -volume.preStopSeconds 0
  unset "${!WEED_JWT_@}"
}

start_spark() {
  export SPARK_SECRET SPARK_LOCAL_IP=127.0.0.1 SPARK_CONF_DIR=$state/spark
  export SPARK_WORKER_CORES=${SPARK_WORKER_CORES:-1} SPARK_WORKER_MEMORY=${SPARK_WORKER_MEMORY:-2g}
  start spark-master "$infra/service.sh" spark-master $((port + 1))
  await spark-master $((port + 4))
  for n in "${workers[@]}"; do
    start "spark-worker-$n" env SPARK_WORKER_DIR="$state/spark/work-$n" "$infra/service.sh" spark-worker $((port + 1 + n))
  done
}

start_airflow() {
  load "$infra/airflow.env"
  export AIRFLOW_HOME=$state/airflow AIRFLOW__CORE__DAGS_FOLDER=$state/site/fontmill_jobs/dags
  export AIRFLOW__API__HOST=127.0.0.1 AIRFLOW__API__BASE_URL=http://$AIRFLOW_ADDRESS
  export AIRFLOW__CORE__HOSTNAME_CALLABLE=fontmill_jobs.scheduling.home.loopback
  for name in PATH PYTHONPATH "${!AIRFLOW__@}" AIRFLOW_HOME "${!AWS_@}" FONTMILL_CONFIG; do
    printf 'export %s=%q\n' "$name" "${!name}"
  done >activate
  await postgres $((port + 5))
  await s3 $((port + 6))
  "$infra/service.sh" set-up >>logs/set-up.log 2>&1 || fail "The set-up failed. See $state/logs/set-up.log"
  start api-server env AIRFLOW_ADMIN_PASSWORD="$AIRFLOW_ADMIN_PASSWORD" "$infra/service.sh" api-server "$port"
  start dag-processor "$infra/service.sh" dag-processor
  await api-server "$port"
  start scheduler "$infra/service.sh" scheduler
}

trap stop EXIT
trap 'exit 0' INT TERM HUP
prepare "${1:-.cluster}"
echo "Starting PostgreSQL, SeaweedFS and Spark"
start_postgres
start_s3
start_spark
echo "Starting Airflow"
start_airflow
for n in "${workers[@]}"; do
  await "spark-worker-$n" $((port + 1 + n))
done
cat <<EOF
The cluster is up, and Ctrl-C stops it.
  Airflow   http://$AIRFLOW_ADDRESS  as admin, with AIRFLOW_ADMIN_PASSWORD from $state/secrets.env
  Spark     http://127.0.0.1:$((port + 1))
  Settings  $state/fontmill.toml
  For the airflow and fontmill commands, in another shell:  . $(printf %q "$state/activate")
EOF
wait "$(<pids/scheduler)" || true
fail "The scheduler stopped. See $state/logs/scheduler.log"
