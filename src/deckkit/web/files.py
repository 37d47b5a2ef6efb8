"""The page and its files."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# Not the system's table of types: some Windows machines call a script text/plain, and a browser
# then refuses to run it.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class PageFiles(StaticFiles):
    """Serves the ``static`` folder, with the same headers on every system."""

    def __init__(self) -> None:
        super().__init__(directory=Path(__file__).with_name("static"))

    async def page(self, request: Request) -> Response:
        return await self.get_response("index.html", request.scope)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if media_type := _MEDIA_TYPES.get(Path(path).suffix):
            response.headers["content-type"] = f"{media_type}; charset=utf-8"
        # A browser checks its copy each time, so it never mixes the scripts of two releases.
        response.headers["cache-control"] = "no-cache"
        return response
