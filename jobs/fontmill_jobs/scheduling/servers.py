"""Airflow's scheduler and UI on loopback. `airflow standalone` would also serve logs on every interface."""

import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import ExitStack

from fontmill.errors import FontmillError
from fontmill_jobs.scheduling.home import use_own_airflow
from fontmill_jobs.settings import Settings

SERVERS = (("api-server",), ("dag-processor",), ("scheduler", "--skip-serve-logs"))


def serve(settings: Settings, port: int) -> None:
    home = use_own_airflow(settings)
    passwords, log_path = home / "passwords.json", home / "servers.log"
    if not passwords.exists():
        passwords.write_text(json.dumps({"admin": secrets.token_urlsafe(16)}) + "\n")
    os.environ.update(
        AIRFLOW__API__HOST="127.0.0.1",
        AIRFLOW__API__PORT=str(port),
        AIRFLOW__API__BASE_URL=f"http://127.0.0.1:{port}",
        # Airflow stores a shared secret only if it writes airflow.cfg itself, and the user may have begun that file.
        AIRFLOW__API_AUTH__JWT_SECRET=secrets.token_urlsafe(64),
        AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT="60",  # the API server shares its cores with Spark
        AIRFLOW__CORE__PARALLELISM="4",
        AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE=str(passwords),
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    airflow = [sys.executable, "-m", "airflow"]
    with ExitStack() as stack:
        log = stack.enter_context(log_path.open("a"))
        if subprocess.run([*airflow, "db", "migrate"], stdout=log, stderr=log).returncode:
            raise FontmillError(f"Airflow could not set up its database. See {log_path}")
        names = {}
        for command in SERVERS:
            server = stack.enter_context(subprocess.Popen([*airflow, *command], stdout=log, stderr=log))
            stack.callback(server.terminate)
            names[server.pid] = command[0]
        print(f"Airflow is starting at http://127.0.0.1:{port}, and Ctrl-C stops it. Unpause rebuild_corpus there.")
        print(f"Log in as admin, with the password in {passwords}", flush=True)
        try:
            ended, _ = os.wait()
        except KeyboardInterrupt:
            return
        raise FontmillError(f"Airflow's {names[ended]} stopped. Is port {port} free? See {log_path}")
