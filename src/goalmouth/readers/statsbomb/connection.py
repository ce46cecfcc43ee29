"""The way to the server: the system's certificates, and the proxy that the environment names."""

import ipaddress
import os
import re
import ssl
import urllib.request
from contextlib import suppress

import certifi
import httpx
import socksio
import truststore

from goalmouth.errors import ReadError

_CERTIFICATE_FILES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
# httpx tells a refused login from a proxy's other failures only in words: a tunnel's, and those of SOCKS.
_LOGIN_REFUSED = re.compile(r"407 |Invalid username/password|Requested .* from proxy server")


class Transport(httpx.BaseTransport):
    """Picks each request's proxy. httpx's own choice fails on address ranges in ``NO_PROXY``."""

    def __init__(self) -> None:
        self._certificates = _certificates()
        self._proxies = urllib.request.getproxies()
        self._routes: dict[tuple[str, str], tuple[httpx.HTTPTransport, str]] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        key = request.url.scheme, request.url.netloc.decode()
        transport, through = self._routes.get(key) or self._routes.setdefault(key, self._route(request.url))
        try:
            reply = transport.handle_request(request)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, socksio.SOCKSError) as error:
            if isinstance(_root_cause(error), ssl.SSLCertVerificationError):
                raise ReadError(
                    f"The certificate of {request.url.host} is not trusted ({error}). If your network has "
                    "its own, add it to the system's certificates, or name its file in SSL_CERT_FILE."
                ) from error
            if _LOGIN_REFUSED.match(str(error)):
                raise _login_error(request.url, through) from error
            raise httpx.ConnectError(f"{error or type(error).__name__}{through}") from error
        if through and reply.status_code == httpx.codes.PROXY_AUTHENTICATION_REQUIRED:
            reply.close()
            raise _login_error(request.url, through)
        return reply

    def close(self) -> None:
        for transport, _ in self._routes.values():
            transport.close()

    def _route(self, url: httpx.URL) -> tuple[httpx.HTTPTransport, str]:
        """The transport for an address, and the words that name its proxy without any password."""
        kind = next(filter(self._proxies.get, (url.scheme, "all")), None)
        if kind is None or _is_exempt(url, self._proxies.get("no", "")):
            return httpx.HTTPTransport(verify=self._certificates), ""
        setting = f"{kind.upper()}_PROXY"
        scheme, _, rest = self._proxies[kind].rpartition("://")
        # GNOME writes "socks".
        scheme = {"": "http", "socks": "socks5"}.get(scheme, scheme)
        try:
            context = self._certificates if scheme == "https" else None
            proxy = httpx.Proxy(f"{scheme}://{rest}", ssl_context=context)
            transport = httpx.HTTPTransport(verify=self._certificates, proxy=proxy)
        except (ValueError, httpx.InvalidURL):
            raise ReadError(
                f"{setting} is not a proxy that can be used. "
                "Write it like http://HOST:PORT or socks5://HOST:PORT."
            ) from None
        return (
            transport,
            f", through the proxy {proxy.url.netloc.decode()} that {setting} or the system names",
        )


def _login_error(url: httpx.URL, through: str) -> ReadError:
    """This is not tried again, as repeating a wrong password can lock the account."""
    return ReadError(
        f"{url.host} could not be reached{through}: the proxy's user name or password is missing or wrong. "
        "Put USER:PASSWORD@ before the proxy's host in that variable."
    )


def _certificates() -> ssl.SSLContext:
    """The system's, Mozilla's for a system that has none, and any that the environment names."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where(), os.environ.get("SSL_CERT_DIR") or None)
    for name in filter(os.environ.get, _CERTIFICATE_FILES):
        try:
            context.load_verify_locations(os.environ[name])
        except OSError as error:
            problem = "holds no certificates" if isinstance(error, ssl.SSLError) else "cannot be opened"
            raise ReadError(
                f"{name} names {os.environ[name]}, which {problem}. Correct it, or unset it to use the "
                "system's certificates."
            ) from error
    return context


def _is_exempt(url: httpx.URL, no_proxy: str) -> bool:
    for entry in no_proxy.split(","):
        with suppress(ValueError):
            if ipaddress.ip_address(url.host) in ipaddress.ip_network(entry.strip(), strict=False):
                return True
    return bool(urllib.request.proxy_bypass(url.netloc.decode()))


def _root_cause(error: BaseException) -> BaseException:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error
