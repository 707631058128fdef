"""A real PostgreSQL server of the tests' own."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from shared_tests.services import free_port


class Postgres:
    def __init__(self, waits_for_disk=True):
        self._fsync = "on" if waits_for_disk else "off"

    def __enter__(self):
        found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))]
        if not (initdb := next(filter(None, found), None)):
            pytest.skip("Install PostgreSQL (apt install postgresql) to test rooms on it.")
        self._programs = Path(initdb).resolve().parent
        self._folder = tempfile.mkdtemp()
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        self._user = "nobody" if is_root else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self.port, self._names = free_port(), itertools.count()
        self._run("initdb", "--auth=trust", "--username=tests", "--no-sync", "--locale=C", "-EUTF8")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder, *arguments]
        subprocess.run(command, check=True, user=self._user, cwd="/", stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder} -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "-o", options, "-l", f"{self._folder}/log")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "fast")

    def new_database(self):
        server, name = f"postgresql://tests@127.0.0.1:{self.port}", f"rooms_{next(self._names)}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"
