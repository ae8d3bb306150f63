#!/usr/bin/env bash
# Runs one service of the stack, for local-cluster.sh and as the image's entry point.
# Usage: service.sh NAME [PORT]. Any other command runs as it is, with the stack's configuration.
set -euo pipefail

configure_spark() {
  mkdir -p "$SPARK_CONF_DIR"
  (
    umask 077
    cat >"$SPARK_CONF_DIR/spark-defaults.conf.$$" <<EOF
spark.authenticate true
spark.authenticate.secret ${SPARK_SECRET:?}
spark.master.rest.enabled false
spark.ui.killEnabled false
spark.worker.cleanup.enabled true
EOF
  )
  mv "$SPARK_CONF_DIR/spark-defaults.conf"{".$$",}
}

case $1 in
spark-master)
  configure_spark
  exec spark-class org.apache.spark.deploy.master.Master \
    --host "${SPARK_ADDRESS%:*}" --port "${SPARK_ADDRESS#*:}" --webui-port "$2"
  ;;
spark-worker)
  configure_spark
  exec spark-class org.apache.spark.deploy.worker.Worker --webui-port "$2" "spark://$SPARK_ADDRESS"
  ;;
set-up)
  airflow db migrate
  airflow pools set gpu 1 "Tasks that can use a GPU, one at a time"
  python -c '
import boto3
s3 = boto3.client("s3")
if not any(bucket["Name"] == "fontmill" for bucket in s3.list_buckets()["Buckets"]):
    s3.create_bucket(Bucket="fontmill")'
  ;;
api-server)
  export AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE=$AIRFLOW_HOME/passwords.json
  (umask 077 && echo "{\"admin\": \"${AIRFLOW_ADMIN_PASSWORD:?}\"}" >"$AIRFLOW_HOME/passwords.json")
  exec airflow api-server --port "$2"
  ;;
dag-processor)
  exec airflow dag-processor
  ;;
scheduler)
  configure_spark
  exec airflow scheduler --skip-serve-logs # it would serve them on every interface
  ;;
*)
  exec "$@"
  ;;
esac
