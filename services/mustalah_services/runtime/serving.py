"""The HTTP server's options that the gateway and statistics share."""

from typing import Any

import uvicorn


def server_config(app: Any, **options: Any) -> uvicorn.Config:
    quiet: dict[str, Any] = {"log_config": None, "access_log": False, "server_header": False}
    return uvicorn.Config(app, ws="none", proxy_headers=False, timeout_graceful_shutdown=8, **quiet, **options)
