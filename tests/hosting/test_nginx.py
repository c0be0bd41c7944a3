"""The hosting page's own nginx configuration, with TLS, in front of two processes."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, device, server, spare_pages  # noqa: F401 - fixtures
from tests.browser.hall import Hall, pick
from tests.support import CHECKOUT, KEY, Server, free_port

MANUAL = (CHECKOUT / "docs/hosting.md").read_text(encoding="utf-8")


@contextmanager
def nginx(folder, port, prefix, servers):
    certificate = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    )
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    site = re.search(r"```nginx\n(.*?)```", MANUAL, re.S)[1]
    for documented, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/arena": str(folder),
        "/var/log/nginx": str(folder),
        "location /arena/": f"location {prefix}/",
        "server 127.0.0.1:8001;": "".join(f"server 127.0.0.1:{each.port};" for each in servers),
    }.items():
        assert documented in site
        site = site.replace(documented, here)
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy"))
    settings = (
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{{scratch}{site}}}"
    )
    (folder / "nginx.conf").write_text(settings)
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen(
        [program, "-e", folder / "start.log", "-c", folder / "nginx.conf"]
    ) as proxy:
        try:
            while proxy.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
                time.sleep(0.02)
            yield
        finally:
            proxy.terminate()


@pytest.mark.parametrize("prefix", ["", "/arena"])
def test_a_room_behind_nginx(cluster, device, tmp_path, prefix):  # noqa: F811
    database, port = cluster.new_database(), free_port()
    public = f"https://127.0.0.1:{port}{prefix}"
    with (
        Server(database, "--public-url", public) as one,
        Server(database, "--public-url", public) as other,
        nginx(tmp_path, port, prefix, [one, other]),
    ):
        hall = Hall(device, base_url=f"{public}/", ignore_https_errors=True)
        assert hall.scanned() == [f"{public}/join/{hall.code}"]
        phones = [hall.phone(), hall.phone()]
        hall.begin("lockstep", "commute")
        for phone in phones:
            phone.route("**/*?version=*", lambda route: route.abort())  # no help from polling
            pick(phone, 1)
        hall.press("Reveal round 1")
        for phone in phones:
            expect(phone.locator("#sentence")).to_contain_text("Main Street cost you")
        (cookie,) = phones[0].context.cookies()
        assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (True, True, prefix or "/")
        one.kill()
        hall.press("Reveal round 2")
        expect(phones[0].locator(".heading .round")).to_have_text("Round 3/10")
        for page in ("", "lab", "learn", "teach/homework"):
            hall.console.goto(page or ".")
            addresses = re.findall(r'(?:href|src|action|hx-\w+)="(/[^"]*)"', hall.console.content())
            assert all(address.startswith(f"{prefix}/") for address in addresses)
    assert not any(KEY in log.read_text() for log in tmp_path.glob("*.log"))
