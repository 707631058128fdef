"""`make image-check`: build the image and play a game on it, without a Docker engine.

Needs root, buildah, compose (only its `config` command), and ports 5000 and 5001 free.
The base is BASE_IMAGE if that is set; otherwise debootstrap makes one, so that no image
registry is needed.
"""

import os
import shutil
import ssl
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psutil
import yaml

from shared_tests.guest import Guest
from shared_tests.player import Player
from shared_tests.services import ROOT, wait_until

IMAGE = "localhost/tictactoe"
COMPOSE_GRACE_SECONDS = 10


class Buildah:
    """buildah with a throwaway store, and no need for namespaces or overlay mounts."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        store = ["--root", str(folder / "store"), "--runroot", str(folder / "run")]
        self.command = ["buildah", *store, "--storage-driver", "vfs"]
        os.environ["BUILDAH_ISOLATION"] = "chroot"

    def __call__(self, *arguments: str) -> str:
        return subprocess.check_output([*self.command, *arguments], text=True).strip()


def compose_services() -> dict[str, Any]:
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    config = subprocess.check_output([*compose, "config"], cwd=ROOT)
    services: dict[str, Any] = yaml.safe_load(config)["services"]
    assert {service["image"] for service in services.values()} == {IMAGE}, "more than one image"
    return services


def make_base(buildah: Buildah) -> str:
    root = buildah.folder / "debian"
    options = ["--variant=minbase", "--include=python3,python3-venv"]
    subprocess.run(
        ["debootstrap", *options, "bookworm", root], check=True, stdout=subprocess.DEVNULL
    )
    container = buildah("from", "scratch")
    # pip in the image should trust what this machine trusts.
    if certificates := os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile:
        shutil.copy(certificates, root / "etc/host-certificates.crt")
        buildah("config", "--env", "PIP_CERT=/etc/host-certificates.crt", container)
    buildah("copy", "--quiet", container, str(root), "/")
    return buildah("commit", "--quiet", "--rm", container, "localhost/base")


@contextmanager
def running(buildah: Buildah, name: str, service: dict[str, Any]) -> Iterator[None]:
    """One service, with the compose file's command, environment, volumes and health check."""
    # The containers share this machine's network, so the name "api" leads back here.
    container = buildah("from", "--add-host", "api:127.0.0.1", IMAGE)
    options = []
    for variable, value in service["environment"].items():
        options += ["--env", f"{variable}={value}"]
    for volume in service.get("volumes", []):
        # Compose 1 prints a volume as "source:target:mode", and compose 2 as a mapping.
        is_text = isinstance(volume, str)
        source, target = volume.split(":")[:2] if is_text else (volume["source"], volume["target"])
        folder = buildah.folder / source
        if not folder.exists():  # as Docker does: a new volume starts as the image's folder
            original = buildah("mount", container) + target
            subprocess.run(["cp", "-a", original, folder], check=True)
        options += ["--volume", f"{folder}:{target}"]
    run = [*buildah.command, "run", *options, container, "--"]

    def is_healthy() -> bool:
        assert process.poll() is None, f"{name} stopped"
        test = [*run, *service["healthcheck"]["test"][1:]]
        return subprocess.run(test, capture_output=True, check=False).returncode == 0

    process = subprocess.Popen([*run, *service["command"]], stdin=subprocess.DEVNULL)
    try:
        wait_until(is_healthy)
        user = _server_in(process).uids().real
        assert user != 0, f"{name} runs as root"
        print(f"{name}: healthy, as user {user}")
        yield
    finally:
        if process.poll() is None:
            _server_in(process).terminate()
        assert process.wait(COMPOSE_GRACE_SECONDS) == 0, f"{name} did not stop cleanly"


def _server_in(process: "subprocess.Popen[bytes]") -> psutil.Process:
    children = psutil.Process(process.pid).children(recursive=True)
    return next(child for child in children if child.name().startswith("tictactoe"))


def main() -> None:
    services = compose_services()
    with ExitStack() as stack:
        buildah = Buildah(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        buildah.folder.chmod(0o755)
        base = os.environ.get("BASE_IMAGE") or make_base(buildah)
        buildah("build", "--build-arg", f"BASE_IMAGE={base}", "--tag", IMAGE, str(ROOT))
        print("The image is built.")

        stack.enter_context(running(buildah, "api", services["api"]))
        player = Player("http://127.0.0.1:5001")
        with running(buildah, "web", services["web"]):
            player.start()
            assert player.play(0).board == "X...O...."
            host = Guest(player.url)
            host.make_room()
            friend = Guest(player.url, host.room)
            friend.act("join")
            host.act("move/4")
        with running(buildah, "web", services["web"]):
            assert player.get().board == "X...O....", "the volume did not keep the secret"
            print(f"The game went on in a new container, to its end: {player.finish().board}")
            friend.act("move/0")
            assert host.state()["moves"] == [4, 0], "the volume did not keep the room"
            print("So did a game in a room.")


if __name__ == "__main__":
    try:
        main()
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} is missing. Install buildah, debootstrap and compose.")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed; its reason is above.")
