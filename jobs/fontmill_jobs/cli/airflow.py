"""fontmill airflow"""

import argparse
import os
import sys
from pathlib import Path

from fontmill_jobs.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8080, help="of the UI, on loopback (default: 8080)")
    parser.add_argument("--dags-folder", action="store_true", help="only print where the DAG files are")


def execute(args: argparse.Namespace, settings: Settings) -> None:
    from fontmill_jobs.run import Run
    from fontmill_jobs.scheduling.embedded import HOME, dags_folder, use_own_airflow

    if args.dags_folder:
        print(dags_folder())
        return
    use_own_airflow(Run(settings))
    os.environ.update(
        PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        AIRFLOW__API__HOST="127.0.0.1",
        AIRFLOW__API__PORT=str(args.port),
        AIRFLOW__API__BASE_URL=f"http://127.0.0.1:{args.port}",
        AIRFLOW__CORE__PARALLELISM="4",
    )
    print(
        f"Airflow's UI: http://127.0.0.1:{args.port}. The password is in {HOME}/simple_auth_manager_passwords.json.generated",
        flush=True,
    )
    os.execvp("airflow", ["airflow", "standalone"])
