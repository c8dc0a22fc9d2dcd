"""A class behind nginx on loopback, with the configuration that the manual gives."""

import io
import os
import re
import shutil
import socket
import ssl
import subprocess
import zipfile
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
from web.served import Server, User, eventually, make_class, solution, soup, words

from nearbayes.sandbox.confinement import why_unconfinable

pytest.importorskip("nbgrader")
pytestmark = pytest.mark.skipif(bool(why_unconfinable()), reason="a class needs confinement")

MANUAL = Path(__file__).parents[2] / "docs/instructors/server.md"
BUFFERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def program(name):
    absent = pytest.fail if os.environ.get("NEARBAYES_REQUIRE_BROWSER") == "1" else pytest.skip
    return shutil.which(name) or shutil.which(name, path="/usr/sbin") or absent(f"no {name}")


def ports(process):
    return [c.laddr.port for c in psutil.Process(process.pid).net_connections()]


@contextmanager
def nginx(folder, port, upstream):
    """Run the manual's server block. Only its ports and the certificate's folder are changed."""
    block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)[1]
    ours = {"443": f"127.0.0.1:{port}", ":8000": f":{upstream}", "/etc/ssl": str(folder)}
    block = re.sub("|".join(ours), lambda found: ours[found[0]], block)
    buffers = "".join(f"{kind}_temp_path {kind};" for kind in BUFFERS)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
        f"http {{ access_log access.log; {buffers}\n{block}}}"
    )
    certificate = "req -x509 -newkey ed25519 -nodes -keyout knn.key -out knn.pem -subj /CN=class"
    names = "-addext", "subjectAltName=IP:127.0.0.1"
    subprocess.run([program("openssl"), *certificate.split(), *names], cwd=folder, check=True)
    command = [program("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]
    with subprocess.Popen(command) as proxy:
        try:
            eventually(lambda: port in ports(proxy))
            yield ssl.create_default_context(cafile=folder / "knn.pem")
        finally:
            proxy.terminate()


def test_a_class_is_served_through_the_manuals_proxy(tmp_path):
    program("nginx"), program("openssl")
    folder = make_class(tmp_path / "class", {"ann": "Ann Lee"}, {"distances": None})
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"https://127.0.0.1:{port}"
    with (
        Server(folder.root, "--url", url) as server,
        nginx(tmp_path, port, *ports(server.process)) as trusted,
        User(server.link) as instructor,
    ):
        link = instructor.make_links()["ann"]
        assert link.startswith(f"{url}/signin?token=")
        assert "Secure" in httpx.get(link, verify=trusted, trust_env=False).headers["set-cookie"]
        with User(link) as ann:
            # By default, nginx takes 1 MB.
            code = solution("distances").encode()
            work = {"file": ("work.zip", stored({"distances.py": code, "a.csv": b"1" * 2**21}))}
            sent = ann.send_form("/assignments/distances/upload", work).raise_for_status()
            assert str(sent.url).startswith(url)
            assert words(ann.page("/assignments/distances?wait=30"), "#score") == "10 / 10"
            assert str(ann.get("/assignments/").url) == f"{url}/assignments"
        big = {"file": ("all.zip", bytes(60 * 2**20))}
        refused = instructor.send_form("/class/work/distances/upload", big)
        assert "all.zip is not a sound zip" in words(soup(refused), "main")
        assert "ann,Ann Lee,,total,graded,100" in instructor.get("/class/export").text
        plain = httpx.get(link.replace("https:", "http:"), trust_env=False)
        assert (plain.status_code, "set-cookie" in plain.headers) == (400, False)
    assert not any("token=" in log.read_text() for log in tmp_path.glob("*.log"))


def stored(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
