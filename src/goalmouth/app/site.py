"""What the explorer's and the tagger's servers share: their files, their guards and their errors."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import PurePath

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import JSONResponse

from goalmouth.errors import GoalmouthError, WriteError

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PATHS = {"index.html": "/", "icon.svg": "/favicon.ico"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src blob:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def create_site(page: str, max_request_bytes: int) -> FastAPI:
    """An app that serves one of the pages. Its routes under ``/api`` answer that page alone."""
    app = FastAPI(openapi_url=None, max_body_size=max_request_bytes, dependencies=[Depends(_own_page_only)])
    # Checking the Host header prevents DNS rebinding.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    app.add_exception_handler(RequestValidationError, _error_response)
    app.add_exception_handler(GoalmouthError, _error_response)
    # Each file gets a route of its own, so no part of a request is ever used as a path.
    for folder in ("shared", page):
        for file in (files("goalmouth.app") / "page" / folder).iterdir():
            if media_type := _MEDIA_TYPES.get(PurePath(file.name).suffix):
                path = _PATHS.get(file.name, f"/{folder}/{file.name}")
                app.get(path)(_static_route(file.read_bytes(), media_type))
    return app


async def _own_page_only(request: Request) -> None:
    """A browser says which page a request comes from. A page on another port of this machine is another's."""
    own = f"http://{request.headers.get('host')}"
    foreign = request.headers.get("origin", own) != own
    foreign |= request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if foreign and request.url.path != "/":
        raise HTTPException(403, "Only Goalmouth's own page may ask this.")


def _static_route(content: bytes, media_type: str) -> Callable[[], Response]:
    return lambda: Response(content, media_type=media_type, headers=_PAGE_HEADERS)


def _error_response(_: Request, error: Exception) -> Response:
    """423 means that the same request may succeed later."""
    message = str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        message = f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
    return JSONResponse({"detail": message}, 423 if isinstance(error, WriteError) else 422)
