#!/usr/bin/env bash
# Prints a new set of the stack's passwords and keys, one NAME=value a line.
set -euo pipefail

for name in POSTGRES_PASSWORD S3_ACCESS_KEY S3_SECRET_KEY S3_SIGNING_KEY SPARK_SECRET \
  AIRFLOW_ADMIN_PASSWORD AIRFLOW_API_SECRET AIRFLOW_JWT_SECRET; do
  echo "$name=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')"
done
echo "AIRFLOW_FERNET_KEY=$(head -c 32 /dev/urandom | base64 | tr '+/' '-_')"
