"""Serves MLflow from this one process. Arguments: HOST:PORT and the URI of the store.

`mlflow server` loads MLflow twice, in a parent and a child, and the child keeps the port when the
parent is killed. These variables are the ones that it hands to its child.
"""

import os
import sys
from pathlib import Path

address, store = sys.argv[1:]
os.environ |= {
    "_MLFLOW_SERVER_FILE_STORE": store,
    "_MLFLOW_SERVER_REGISTRY_STORE": store,
    "_MLFLOW_SERVER_SERVE_ARTIFACTS": "true",
    "_MLFLOW_SERVER_ARTIFACT_ROOT": "mlflow-artifacts:/",
    "_MLFLOW_SERVER_ARTIFACT_DESTINATION": Path("artifacts").absolute().as_uri(),
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
}


def serve() -> None:
    # MLflow reads some of the variables above as it is imported.
    import waitress
    from mlflow.server import app, handlers

    handlers.initialize_backend_stores()
    waitress.serve(app, listen=address, threads=8, max_request_body_size=1 << 36)


serve()
