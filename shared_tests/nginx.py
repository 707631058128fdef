"""The sample configuration under a real nginx."""

import re
import shutil

import pytest

from shared_tests.services import ROOT, Service, run


def nginx_service(folder, ports, rate=1000):
    """The sample configuration, with this test's ports and certificate."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        pytest.skip("Install nginx (apt install nginx-light) to test the sample configuration.")
    run(
        *("openssl", "req", "-x509", "-nodes", "-subj", "/CN=test"),
        *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
        *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "privkey.pem"),
        *("-out", "fullchain.pem"),
        cwd=folder,
    ).check_returncode()
    sample = (ROOT / "deploy/nginx.conf").read_text().replace("/etc/ssl/tictactoe", str(folder))
    sample = sample.replace("listen 443 ", f"listen 127.0.0.1:{ports.pop(443)} ")
    sample = sample.replace("rate=1000r/s", f"rate={rate}r/s")
    for theirs, ours in ports.items():
        sample = re.sub(rf":{theirs}\b", f":{ours}", sample)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    http = f"access_log off; {temporary}\n{sample}"
    (folder / "nginx.conf").write_text(
        f"daemon off; pid {folder}/pid; worker_rlimit_nofile 16384; "
        f"events {{worker_connections 8192;}} http {{{http}}}"
    )
    return Service([nginx, "-e", folder / "errors", "-c", folder / "nginx.conf"], ports[5000])
