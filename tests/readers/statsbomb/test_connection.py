"""Proxies and certificates, with servers and proxies on loopback."""

import gc
import os
import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress

import pytest
import trustme

import goalmouth as gm
from goalmouth.errors import ReadError
from goalmouth.readers.statsbomb import mirror


class Proxy(socketserver.StreamRequestHandler):
    """Speaks SOCKS 5 and HTTP, and passes everything to `server.target`, whatever address was asked for."""

    def handle(self):
        first = b""
        if self.rfile.peek(1)[:1] == b"\5":
            self.server.used.append("socks")
            for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                self.rfile.read1()
                self.wfile.write(reply)
        else:
            head = b"".join(iter(self.rfile.readline, b"\r\n"))
            self.server.used.append(head.split()[0].decode())
            self.server.heads.append(head)
            if head.startswith(b"CONNECT"):
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                first = head.replace(self.server.target.url.encode(), b"") + b"\r\n"
        with socket.create_connection(self.server.target.server_address) as onward, suppress(OSError):
            onward.sendall(first)
            other = {onward: self.request, self.request: onward}
            while chunk := (end := select.select(other, [], [])[0][0]).recv(65536):
                other[end].sendall(chunk)


class LockedProxy(socketserver.StreamRequestHandler):
    """Refuses every login."""

    def handle(self):
        self.server.used.append("refused")
        if self.rfile.peek(1)[:1] == b"\5":
            offers_password = self.rfile.read1().endswith(b"\2")
            self.wfile.write(b"\5\2")
            if offers_password:
                self.rfile.read1()
                self.wfile.write(b"\1\1")
        else:
            list(iter(self.rfile.readline, b"\r\n"))
            self.wfile.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")


@pytest.fixture(autouse=True)
def _plain_settings(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT") or name.endswith("CA_BUNDLE"):
            monkeypatch.delenv(name)
    # With no setting at all, the system's own proxy would be used.
    monkeypatch.setenv("NO_PROXY", "example.invalid")
    monkeypatch.setenv("GOALMOUTH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(mirror, "RETRY_WAITS", ())


@pytest.fixture
def proxy():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Proxy) as server:
        server.used, server.heads, server.place = [], [], f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def authority(tmp_path):
    """A company's own certificate file, and a server's context that it vouches for."""
    issuer, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issuer.issue_cert("127.0.0.1").configure_cert(context)
    issuer.cert_pem.write_to_path(tmp_path / "company.pem")
    return str(tmp_path / "company.pem"), context


def seasons(server):
    return gm.competitions(base_url=server.url, refresh=True)["source"].to_list()


@pytest.mark.parametrize(
    ("setting", "form", "secure", "used"),
    [
        ("HTTP_PROXY", "http://", False, ["GET"]),
        ("http_proxy", "", False, ["GET"]),
        ("HTTP_PROXY", "http://", True, []),
        ("HTTPS_PROXY", "http://", True, ["CONNECT"]),
        ("HTTPS_PROXY", "http://", False, []),
        ("ALL_PROXY", "http://", True, ["CONNECT"]),
        ("ALL_PROXY", "socks5://", True, ["socks"]),
        ("all_proxy", "socks5h://", False, ["socks"]),
        ("ALL_PROXY", "socks://", False, ["socks"]),
    ],
)
def test_each_proxy_setting_is_followed(
    serving, clone, proxy, authority, monkeypatch, setting, form, secure, used
):
    monkeypatch.setenv("SSL_CERT_FILE", authority[0])
    monkeypatch.setenv(setting, form + proxy.place)
    with serving(clone, authority[1] if secure else None) as proxy.target:
        assert seasons(proxy.target) == ["statsbomb:7/30"]
    assert proxy.used == used


@pytest.mark.parametrize(
    ("no_proxy", "direct"),
    [
        ("::1/128", False),
        ("[::1],.example.org, 10.0.0.0/8", False),
        ("::1/128, 127.0.0.0/8", True),
        ("localhost,127.0.0.1", True),
        ("*", True),
    ],
)
def test_no_proxy_takes_names_and_ranges(serving, clone, proxy, monkeypatch, no_proxy, direct):
    monkeypatch.setenv("HTTP_PROXY", f"http://ann:secret@{proxy.place}")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    with serving(clone) as proxy.target:
        assert seasons(proxy.target) == ["statsbomb:7/30"]
    assert [b"Basic YW5uOnNlY3JldA==" in head for head in proxy.heads] == [True] * (not direct)


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("ftp://", "ALL_PROXY is not a proxy"),
        ("socks4://", "ALL_PROXY is not a proxy"),
        ("http://", "through the proxy 127.0.0.1"),
        ("socks5://", "through the proxy 127.0.0.1"),
    ],
)
def test_a_bad_proxy_is_named_without_its_password(serving, clone, monkeypatch, form, words):
    with serving(clone) as server, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ALL_PROXY", f"{form}ann:secret@127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(ReadError, match=words) as caught:
            seasons(server)
    assert "secret" not in str(caught.value)


@pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")
@pytest.mark.parametrize("login", ["", "ann:secret@"])
@pytest.mark.parametrize(("form", "secure"), [("http://", False), ("http://", True), ("socks5://", False)])
def test_a_refused_proxy_login_is_explained_and_not_repeated(
    serving, clone, proxy, authority, monkeypatch, form, secure, login
):
    proxy.RequestHandlerClass = LockedProxy
    monkeypatch.setattr(mirror, "RETRY_WAITS", (0, 0))
    monkeypatch.setenv("ALL_PROXY", form + login + proxy.place)
    words = f"proxy {proxy.place} that ALL_PROXY .* password is missing or wrong"
    with (
        serving(clone, authority[1] if secure else None) as server,
        pytest.raises(ReadError, match=words) as caught,
    ):
        seasons(server)
    assert "secret" not in str(caught.value)
    assert proxy.used == ["refused"]
    # httpcore leaves its socket open after a failed SOCKS login. Collected later, it would fail another test.
    del caught
    gc.collect()


@pytest.mark.parametrize("setting", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
def test_a_certificate_is_trusted_only_once_it_is_named(serving, clone, authority, monkeypatch, setting):
    with serving(clone, authority[1]) as server:
        with pytest.raises(ReadError, match=r"is not trusted .* SSL_CERT_FILE"):
            seasons(server)
        for path, problem in (("gone.pem", "cannot be opened"), ("competitions.json", "holds no cert")):
            monkeypatch.setenv(setting, str(clone / path))
            with pytest.raises(ReadError, match=f"{setting} names .* which {problem}"):
                seasons(server)
        monkeypatch.setenv(setting, authority[0])
        assert seasons(server) == ["statsbomb:7/30"]
