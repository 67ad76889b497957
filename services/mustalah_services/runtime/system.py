"""Which operating systems can run the services."""

import platform

from mustalah.errors import MustalahError


class UnsupportedSystemError(MustalahError): ...


def require_server_system() -> None:
    """Redis and Celery's workers don't run on Windows."""
    if platform.system() == "Windows":
        raise UnsupportedSystemError(
            "the services, and the commands that open their data folder, don't run on Windows. Run them in WSL or with"
            " Docker Compose, and reach them from here with --url. Commands on files, such as `extract` and `terms`,"
            " need no services"
        )
