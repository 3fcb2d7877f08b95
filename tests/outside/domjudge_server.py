"""A stand-in for a DOMjudge 9 server, which behaves as the real one was seen to."""

import base64
import contextlib
import datetime
import hashlib
import itertools
import json
import re
import threading
import urllib.parse
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PASSWORD = "a pass&word"
REQUIRED = {"runresult", "runtime", "start_time", "end_time", "metadata"} | {
    f"output_{name}" for name in ("run", "diff", "error", "system")
}

COMPILE_SHELL = {
    "run": """#!/bin/sh
target=$1; shift 2
main=${ENTRY_POINT:-$1}
[ -n "$ENTRY_POINT" ] || echo "Info: detected entry_point: $main"
sh -n "$@" || exit 1
printf '#!/bin/sh\\ncd "${0%%/*}" && exec sh %s\\n' "$main" > "$target"
chmod +x "$target"
"""
}
COMPILE_C = {"build": "#!/bin/sh\n", "run": '#!/bin/sh\nout=$1; shift 2\ngcc -o "$out" "$@"\n'}
REDIRECT = {
    "run": '#!/bin/sh\n# Usual.\nin="$1"; shift\nout="$1"; shift\nexec "$@" <"$in" >"$out"\n'
}
COMPARE = {
    "build": "#!/bin/sh\ncp compare.sh run\n",
    "compare.sh": """#!/bin/sh
got=$(cat); answer=$2; feedback=$3; shift 3
echo "arguments: $*" > "$feedback/judgemessage.txt"
[ "$got" = "$(cat "$answer")" ] && exit 42
echo "not $got" > "$feedback/teammessage.txt"; exit 43
""",
}


def md5(data):
    return hashlib.md5(data).hexdigest()


def as_bytes(files):
    return {
        name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()
    }


class Refused(Exception):
    def __init__(self, status, message="Internal Server Error"):
        self.status, self.message = status, message


class Judging:
    def __init__(self, number, is_visible):
        self.id, self.is_visible = str(number), is_visible
        self.tasks, self.runs = [], {}
        self.compile = self.result = None

    def text(self, field, test=0):
        return base64.b64decode(self.runs[self.tasks[test]["judgetaskid"]][field]).decode()


class Domjudge:
    """`before` and `after` are called around each request with its path and its handler.

    One that gives True has dealt with the connection, and nothing more is done.
    """

    def __init__(self, later, context=None):
        self.lock = threading.RLock()
        self.ids = itertools.count(1)
        self.version, self.is_lazy = "9.0.0", True
        self.config = {"timelimit_overshoot": "1s|10%", "output_storage_limit": 1000}
        self.files, self.judgings, self.hosts = {}, {}, {}
        self.tasks, self.claims, self.invalid = [], {}, set()
        self.errors, self.versions, self.debug, self.requests, self.repeats = [], [], [], [], []
        self.before = self.after = lambda path, handler: False
        self.context, self.port, self.connections = context, 0, []
        self.start()
        later(self.stop)

    def start(self):
        self.http = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.http.domjudge, self.port = self, self.http.server_port
        self.http.handle_error = lambda *_: None
        if self.context:
            self.http.socket = self.context.wrap_socket(self.http.socket, server_side=True)
        self.url = f"{'https://localhost' if self.context else 'http://127.0.0.1'}:{self.port}/dj"
        threading.Thread(target=self.http.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.http.shutdown()
        self.http.socket.close()
        for connection in self.connections:
            with contextlib.suppress(OSError):
                connection.shutdown(2)

    def script(self, files, **config):
        """Gives its id, and the configuration that names it."""
        files = as_bytes(files)
        number = str(next(self.ids))
        self.files[number] = files
        parts = (md5(files[n]) + n + "1" * (n in ("run", "build")) for n in sorted(files))
        limits = {"script_timelimit": 20, "script_memory_limit": 1 << 20}
        return number, json.dumps({"hash": md5("".join(parts).encode()), **limits, **config})

    def test(self, given, answer):
        number = str(next(self.ids))
        files = self.files[number] = as_bytes({"input": given, "output": answer})
        return {"testcase_id": number, "testcase_hash": "_".join(map(md5, files.values()))}

    def add_task(self, kind, **fields):
        task = {"judgetaskid": next(self.ids), "type": kind, "submitid": None, "jobid": None}
        self.tasks.append({**task, **fields})
        return self.tasks[-1]

    def submit(self, source, tests=(("1 2\n", "3\n"),), is_visible=True, **options):
        """`source` is a shell script, or the files by name. A run's settings are options too."""
        files = as_bytes({"a.sh": source} if isinstance(source, str) else source)
        compare = {
            "compare_args": options.pop("compare_args", None),
            "combined_run_compare": options.pop("interactive", False),
        }
        filters = {"language_extensions": options.pop("extensions", ["sh"])}
        scripts = {
            "compile": (COMPILE_SHELL, {**filters, "filter_compiler_files": True}),
            "compare": (COMPARE, compare),
        }
        scripts = {kind: (options.pop(kind, f), c) for kind, (f, c) in scripts.items()}
        run = {"time_limit": 5.0, "memory_limit": 1 << 17, "output_limit": 64, "overshoot": 0}
        run |= {"process_limit": 64, "entry_point": None, "pass_limit": 1}
        scripts["run"] = (options.pop("run", REDIRECT), run | options)
        with self.lock:
            judging = Judging(next(self.ids), is_visible)
            self.judgings[judging.id], self.files[judging.id] = judging, files
            fields = {"submitid": judging.id, "jobid": judging.id, "uuid": str(uuid.uuid4())}
            for kind, (script, config) in scripts.items():
                number, fields[f"{kind}_config"] = self.script(script, **config)
                fields[f"{kind}_script_id"] = number
            judging.tasks = [self.add_task("judging_run", **fields, **self.test(*t)) for t in tests]
        return judging

    def judging_of(self, task):
        return next(j for j in self.judgings.values() if int(task) in self.ids_of(j))

    @staticmethod
    def ids_of(judging):
        return [task["judgetaskid"] for task in judging.tasks]

    def give_back(self, judging, host):
        for task in self.ids_of(judging):
            if task not in judging.runs and self.claims.get(task) == host:
                del self.claims[task]

    def answer(self, method, path, form):
        self.requests.append(path)
        name, *parts = path.removeprefix("judgehosts/").replace("?", "/").split("/")
        if name in ("update-judging", "add-judging-run") and parts[0] not in self.hosts:
            raise Refused(400, "Register yourself first.")
        if name == "judgehosts" and method == "GET":
            return [
                {"hostname": h, "enabled": on}
                for h, on in self.hosts.items()
                if parts == [f"hostname={h}"]
            ]
        if not hasattr(self, "on_" + name.replace("-", "_")):
            raise Refused(404, "No route found")
        return getattr(self, "on_" + name.replace("-", "_"))(form, *parts)

    def on_info(self, _):
        return {"domjudge": {"version": self.version}}

    def on_config(self, _):
        return self.config

    def on_judgehosts(self, form):
        self.hosts.setdefault(form["hostname"], True)
        # A judging that has no verdict yet keeps its claims.
        for judging in self.judgings.values():
            if judging.result not in (None, "compiler-error"):
                self.give_back(judging, form["hostname"])
        return []

    def on_fetch_work(self, form):
        if "max_batchsize" in form:
            raise Refused(500)
        if form["hostname"] not in self.hosts:
            raise Refused(400, "Register yourself first.")
        taken = self.claims.keys() | self.invalid
        free = [task for task in self.tasks if task["judgetaskid"] not in taken]
        if not free or not self.hosts[form["hostname"]]:
            return []
        batch = [t for t in free if (t["jobid"], t["type"]) == (free[0]["jobid"], free[0]["type"])]
        self.claims |= {task["judgetaskid"]: form["hostname"] for task in batch[:5]}
        return batch[:5]

    def on_get_files(self, _, _kind, number):
        if number not in self.files:
            raise Refused(404, "Files not found")
        return [
            {
                "filename": name,
                "content": base64.b64encode(content).decode(),
                "is_executable": name in ("run", "build"),
            }
            for name, content in self.files[number].items()
        ]

    def on_get_version_commands(self, _, _task):
        return {"compiler_version_command": "echo shell 1.0", "runner_version_command": "exit 3"}

    def on_check_versions(self, form, _task):
        self.versions.append([base64.b64decode(form[k]).decode() for k in ("compiler", "runner")])
        return []

    def on_update_judging(self, form, _host, task):
        judging = self.judging_of(task)
        judging.compile = {**form, "text": base64.b64decode(form["output_compile"]).decode()}
        if form["compile_success"] != "1":
            judging.result = "compiler-error"
            self.invalid.update(self.ids_of(judging))

    def on_add_judging_run(self, form, _host, task):
        judging = self.judging_of(task)
        if int(task) in judging.runs:
            self.repeats.append(int(task))
        if int(task) in judging.runs or not form.keys() >= REQUIRED:
            raise Refused(500)
        judging.runs[int(task)] = form
        results = [judging.runs.get(t, {}).get("runresult") for t in self.ids_of(judging)]
        judging.result = next((result for result in results if result != "correct"), "correct")
        if judging.result and self.is_lazy:
            self.invalid.update(self.ids_of(judging))
        return int(not judging.result or not self.is_lazy)

    def on_internal_error(self, form):
        error = {**json.loads(form["disabled"]), "description": form["description"]}
        # One that reads like an open error does nothing.
        if any(error.items() <= other.items() for other in self.errors):
            return 1
        self.errors.append({**error, "log": base64.b64decode(form["judgehostlog"]).decode()})
        judging = next(
            (j for j in self.judgings.values() if int(form["judgetaskid"]) in self.ids_of(j)), None
        )
        if error["kind"] == "judgehost":
            self.hosts[error["hostname"]] = False
            self.give_back(judging, error["hostname"])
        elif judging:
            judging.result = "internal-error"
            self.invalid.update(self.ids_of(judging))
        return 1

    def on_add_debug_info(self, form, _host, _task):
        self.debug.append({name: base64.b64decode(value) for name, value in form.items()})

    def on_contests(self, _, contest=None, kind=None, query=""):
        if contest is None:
            return [{"id": "other"}, {"id": "demo"}]
        judging = self.judgings[query.partition("=")[2]]
        if kind == "judgements":
            return [{"id": judging.id}] if contest == "demo" and judging.is_visible else []
        return [
            {
                "run_time": float(run["runtime"]),
                "time": datetime.datetime.fromtimestamp(
                    float(run["end_time"]), datetime.UTC
                ).isoformat(timespec="milliseconds"),
            }
            for run in judging.runs.values()
            if contest == "demo" and judging.is_visible
        ]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def reply(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        return True

    def hang_up(self):
        self.close_connection = True
        return True

    def serve(self):
        domjudge = self.server.domjudge
        domjudge.connections.append(self.connection)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        path = re.sub("^/dj/api/v4/", "", self.path)
        credentials = base64.b64encode(f"judgehost:{PASSWORD}".encode()).decode()
        if self.headers.get("Authorization") != f"Basic {credentials}":
            return self.reply(401)
        if domjudge.before(path, self):
            return None
        try:
            with domjudge.lock:
                form = dict(urllib.parse.parse_qsl(body, keep_blank_values=True))
                answer = domjudge.answer(self.command, path, form)
            reply = (204, b"") if answer is None else (200, json.dumps(answer).encode())
        except Refused as refusal:
            reply = refusal.status, json.dumps({"message": refusal.message}).encode()
        self.answer = reply[1]
        return domjudge.after(path, self) or self.reply(*reply)

    do_GET = do_POST = do_PUT = serve
