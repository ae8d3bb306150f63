# One image for Airflow and for Spark's workers, so that both run the same wheel on the same Python.
# From the repository's root: docker build -f infra/Dockerfile -t fontmill .
# BASE may be any Debian 12 image whose `python` is 3.14.
ARG BASE=python:3.14-slim-bookworm

FROM ${BASE} AS build

RUN python -m venv /opt/venv
COPY requirements.txt /src/
RUN /opt/venv/bin/pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN /opt/venv/bin/pip wheel --no-cache-dir --no-deps --wheel-dir /wheels /src

FROM ${BASE}

# Spark's scripts call ps, and LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 openjdk-17-jre-headless procps \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 50000 fontmill \
    && install -d -o fontmill /home/fontmill/airflow /home/fontmill/airflow/logs
COPY --from=build /opt/venv /opt/venv
RUN --mount=from=build,source=/wheels,target=/wheels \
    /opt/venv/bin/pip install --no-cache-dir --no-deps /wheels/*.whl
COPY --chmod=755 infra/service.sh /usr/local/bin/service.sh

ENV PATH=/opt/venv/bin:$PATH \
    AIRFLOW_HOME=/home/fontmill/airflow \
    AIRFLOW__CORE__DAGS_FOLDER=/opt/venv/lib/python3.14/site-packages/fontmill_jobs/dags \
    SPARK_CONF_DIR=/home/fontmill/spark \
    SPARK_WORKER_DIR=/home/fontmill/spark/work
USER fontmill
WORKDIR /home/fontmill
ENTRYPOINT ["service.sh"]
CMD ["fontmill", "--help"]
