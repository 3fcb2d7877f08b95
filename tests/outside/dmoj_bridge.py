"""A stand-in for a DMOJ site's bridge, which behaves as the real one was seen to."""

import contextlib
import json
import socket
import struct
import zlib

KEY = "a+key/of=the judge"
LAST_PACKETS = ("grading-end", "compile-error", "internal-error", "submission-terminated")
# Of the bits in a status, the first that is set names it.
STATUSES = {4: "TLE", 8: "MLE", 64: "OLE", 2: "RTE", 16: "IR", 1: "WA", 32: "SC"}


class Stored:
    """What the site keeps of a submission."""

    def __init__(self, packets):
        self.names = [packet["name"] for packet in packets]
        self.last, self.packets, self.cases = packets[-1], packets, []
        batch, in_batch = 0, False
        for packet in packets:
            if packet["name"] in ("batch-begin", "batch-end"):
                in_batch = packet["name"] == "batch-begin"
                batch += in_batch
            for case in packet.get("cases", []):
                # The real one drops a whole packet for less than this.
                assert case["position"] == len(self.cases) + 1 and isinstance(case["output"], str)
                assert all(case[name] >= 0 for name in ("time", "memory", "points", "total-points"))
                status = next((s for bit, s in STATUSES.items() if case["status"] & bit), "AC")
                self.cases.append({**case, "status": status, "batch": batch if in_batch else None})

    @property
    def statuses(self):
        return " ".join(case["status"] for case in self.cases)

    @property
    def points(self):
        """A batch earns its least case."""
        parts = {}
        for case in self.cases:
            parts.setdefault(case["batch"] or -case["position"], []).append(case["points"])
        return sum(map(min, parts.values()))


class Connection:
    def __init__(self, peer):
        self.peer, self.stream, self.count = peer, peer.makefile("rb"), 0
        peer.settimeout(90)
        self.handshake = self.receive()

    def close(self):
        self.stream.close()
        self.peer.close()

    def send(self, name, **fields):
        packet = {"name": name, **{key.replace("_", "-"): value for key, value in fields.items()}}
        data = zlib.compress(json.dumps(packet).encode())
        self.peer.sendall(struct.pack("!I", len(data)) + data)

    def receive(self):
        """Gives None at the end of the connection."""
        with contextlib.suppress(ConnectionResetError):
            if length := self.stream.read(4):
                data = self.stream.read(struct.unpack("!I", length)[0])
                return json.loads(zlib.decompress(data).decode())
        return None

    def until(self, *names):
        packets = [self.receive()]
        while packets[-1]["name"] not in names:
            packets.append(self.receive())
        return packets

    def request(self, problem, source, language="BASH", pretests=False, **fields):
        self.count += 1
        usual = {"time_limit": 2.0, "memory_limit": 65536, "short_circuit": False}
        self.send(
            "submission-request",
            submission_id=self.count,
            problem_id=problem,
            language=language,
            source=source,
            meta={"pretests-only": pretests, "in-contest": None},
            **usual | fields,
        )

    def result(self):
        packets = [p for p in self.until(*LAST_PACKETS) if "submission-id" in p]
        assert all(packet["submission-id"] == self.count for packet in packets)
        return Stored(packets)

    def judge(self, *arguments, **fields):
        self.request(*arguments, **fields)
        return self.result()


class Bridge:
    def __init__(self, later, context=None):
        self.later, self.context = later, context
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(90)
        self.port = self.listener.getsockname()[1]
        later(self.listener.close)

    def accept(self):
        """Gives the next connection that sends a handshake. A wrong key only gets it closed."""
        while True:
            peer = self.listener.accept()[0]
            try:
                if self.context:
                    peer = self.context.wrap_socket(peer, server_side=True)
                connection = Connection(peer)
            except OSError:
                peer.close()
                continue
            self.later(connection.close)
            if connection.handshake and connection.handshake["key"] == KEY:
                connection.send("handshake-success")
                return connection
            connection.close()
            if connection.handshake:
                return connection
