"""`mustalah up` and `mustalah serve`"""

from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from mustalah_services.cli.app import Model, Tagger, TaggerName, app
from mustalah_services.runtime.system import require_server_system

Host = Annotated[
    str | None, typer.Option(help="The gateway's address. Any but loopback needs MUSTALAH_API_KEY. Default: 127.0.0.1.")
]
Port = Annotated[int | None, typer.Option(min=1, max=65535, help="The gateway's port. Default: 8000.")]
Data = Annotated[Path | None, typer.Option(file_okay=False, help="The data folder. Default: mustalah-data.")]


class Service(StrEnum):
    GATEWAY = "gateway"
    TAGGING = "tagging"
    CANDIDATES = "candidates"
    CLASSIFICATION = "classification"
    STATISTICS = "statistics"
    FEEDS = "feeds"


@app.command(epilog="Example: mustalah up --port 8000 --data mustalah-data")
def up(
    port: Port = None,
    data: Data = None,
    host: Host = None,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes for each of the stateless stages.")] = 1,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
) -> None:
    """Run every service, with a private Redis unless MUSTALAH_REDIS_URL is set."""
    require_server_system()
    from mustalah_services.runtime.logs import configure_logs
    from mustalah_services.runtime.settings import load_settings
    from mustalah_services.supervisor.supervisor import Supervisor

    settings = load_settings(port=port, data=data, host=host, tagger=tagger, model=model)
    configure_logs("supervisor", settings.log_level)
    supervisor = Supervisor(settings, workers)

    def announce() -> None:
        key = ' -H "Authorization: Bearer $MUSTALAH_API_KEY"' if settings.key else ""
        document = '{"text": "ارتفعت أسعار النفط في الأسواق العالمية بعد اجتماع منظمة أوبك."}'
        print(f"Mustalah is ready at {supervisor.url} (Ctrl-C stops it). Try:")
        print(
            f"  curl {supervisor.url}/v1/extract{key} -H 'Content-Type: application/json' -d '{document}'", flush=True
        )

    supervisor.run(announce)


@app.command(epilog="Example: MUSTALAH_REDIS_URL=redis://:PASSWORD@redis:6379 mustalah serve tagging")
def serve(
    service: Service,
    port: Port = None,
    data: Data = None,
    host: Host = None,
    check: Annotated[bool, typer.Option("--check", help="Start nothing: succeed if it is ready on this host.")] = False,
) -> None:
    """Run one service, for containers. It is set up by MUSTALAH_* environment variables."""
    require_server_system()
    from mustalah_services.runtime.logs import configure_logs
    from mustalah_services.runtime.settings import load_settings

    settings = load_settings(port=port, data=data, host=host)
    settings.require_redis()
    if check:
        from mustalah_services.pipeline.presence import check_ready

        check_ready(settings, service)
        return
    configure_logs(service, settings.log_level)
    import_module(f"mustalah_services.{service}.service").main(settings)
