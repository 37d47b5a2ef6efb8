"""``deckkit serve``, which runs the server of the browser table."""

import socket
from contextlib import suppress
from typing import Annotated

import typer

from deckkit._support.checks import needs_extra
from deckkit.web.limits import Limits


def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 lets other devices in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name that players use.")
    ] = None,
    tables_per_address: Annotated[
        int, typer.Option(min=1, help="Most tables that one network address may have open.")
    ] = Limits().tables_per_address,
) -> None:
    """Serve blackjack tables to play in a browser."""
    with needs_extra("web"):
        from deckkit.web.app import create_app
        from deckkit.web.server import listen, server_for

    is_everywhere = host in ("0.0.0.0", "::")
    name = socket.gethostname() if is_everywhere else host
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        address = f"[{name}]" if ":" in name else name  # A URL brackets an IPv6 address.
        chosen_port = listener.getsockname()[1]
        print(f"Blackjack at http://{address}:{chosen_port}/ (Ctrl-C stops it)", flush=True)
        if is_everywhere:
            print("This machine's IP address works in place of its name.", flush=True)
        names = [name, f"{name}.local", *(allow_host or ())]
        limits = Limits(tables_per_address=tables_per_address)
        server_for(create_app(limits, host_names=names)).run([listener])
