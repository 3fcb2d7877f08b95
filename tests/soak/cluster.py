"""Two servers on one store, and the means to stop and start each part."""

import contextlib
import os
import signal
import sqlite3
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

from api import Api
from server import Server

# No step takes this long unless it hangs.
PATIENCE = 300
CACHE_MIB = 32
DESCRIPTORS = 1024
LEASE_SECONDS = 1.5
FLAGS = ["--cache-size", str(CACHE_MIB), "--spare-size", "2", "--lease-time", str(LEASE_SECONDS)]
FLAGS += ["--slots", "2", "--http", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain until {what}")
        time.sleep(0.05)


class Postgres:
    def __init__(self, later, folder):
        versions = Path("/usr/lib/postgresql").glob("*/bin/postgres")
        self.bin = max(versions, key=lambda path: int(path.parts[-3])).parent
        self.folder = folder
        self.url = f"postgresql://juiz@/juiz?host={folder}"
        self.process = None
        # PostgreSQL refuses to run as root.
        self.user = {"user": 65534, "group": 65534, "cwd": "/"} if os.geteuid() == 0 else {}
        folder.parent.chmod(0o777)
        command = [self.bin / "initdb", "--no-sync", "--auth=trust", "--username=root", folder]
        command += ["--locale=C", "--wal-segsize=4"]
        subprocess.run(command, check=True, capture_output=True, **self.user)
        later(self.crash)
        self.ensure_running()
        self.query("CREATE ROLE juiz LOGIN", "postgres")
        self.query("CREATE DATABASE juiz OWNER juiz", "postgres")

    def ensure_running(self):
        """A full disk can end it."""

        def answers():
            if self.process is None or self.process.poll() is not None:
                command = [self.bin / "postgres", "-D", self.folder, "-k", self.folder]
                command += ["--listen_addresses=", "--max_wal_size=64MB", "--min_wal_size=16MB"]
                self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self.user)
            with contextlib.suppress(subprocess.CalledProcessError):
                return self.query("SELECT 1", "postgres")
            return False

        eventually(answers, "PostgreSQL answered")

    def crash(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def query(self, sql, database="juiz"):
        command = [self.bin / "psql", "-XAtq", "-h", self.folder, "-Uroot", "-c", sql, database]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


class Node(Server):
    def __init__(self, later, data, flags):
        super().__init__(later, shares_cache=False)
        self.data, self.flags = data, flags
        self.admin = self.api = None
        later(lambda: self.api and self.api.channel.close())

    def launch(self):
        self.start(*FLAGS, *self.flags, launcher=["prlimit", f"--nofile={DESCRIPTORS}"])
        self.api = Api(self.address(), self.admin)

    def is_healthy(self):
        try:
            urllib.request.urlopen(f"http://{self.address('metrics')}/health", timeout=5).close()
        except (urllib.error.URLError, OSError):
            return False
        return True


class Cluster:
    """The server `steady` is never killed, so it shows any leak. `mortal` is killed often."""

    def __init__(self, later, disk, store):
        self.disk = disk
        self.postgres = Postgres(later, disk / "postgres") if store == "postgres" else None
        self.bytes_type = "bytea" if self.postgres else "BLOB"
        flags = ["--database", self.postgres.url] if self.postgres else []
        self.steady = Node(later, disk / "data", flags)
        self.mortal = Node(later, disk / ("other" if self.postgres else "data"), flags)
        self.nodes = [self.steady, self.mortal]
        admin = self.steady.token("admin", "admin", *flags)
        names = ["platform", "school", "neighbour", "bystander"]
        self.tokens = {name: self.steady.token(name, "submitter", *flags) for name in names}
        for node in self.nodes:
            node.admin = admin
            node.launch()

    def sqlite(self):
        path = self.steady.data / "store/juiz.db"
        return contextlib.closing(sqlite3.connect(path, timeout=PATIENCE))

    def count(self, sql):
        if self.postgres:
            return int(self.postgres.query(sql))
        with self.sqlite() as database:
            return database.execute(sql).fetchone()[0]

    def await_health(self):
        if self.postgres:
            self.postgres.ensure_running()
        for node in self.nodes:
            if node.process.poll() is not None:
                raise RuntimeError(f"a server ended by itself:\n{node.log()[-4000:]}")
            eventually(node.is_healthy, "the servers were healthy again")
