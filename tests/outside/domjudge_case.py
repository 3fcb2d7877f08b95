"""A `juizd` that judges for the stand-in DOMjudge server."""

from domjudge_server import PASSWORD, Domjudge
from platform_case import PlatformCase

SUM = "read -r a b; echo $((a + b))\n"


def sums(count):
    return [(f"{n} 1\n", f"{n + 1}\n") for n in range(count)]


class DomjudgeCase(PlatformCase):
    def setUp(self):
        super().setUp()
        self.site = Domjudge(self.addCleanup)

    def start(self, *flags, slots=1, secret=PASSWORD, url=None):
        own = ["--domjudge", url or self.site.url, "--domjudge-name", "host", "--slots", str(slots)]
        launcher = ["env", f"JUIZ_DOMJUDGE_PASSWORD={secret}"]
        self.server.start(*own, "--metrics", "127.0.0.1:0", *flags, launcher=launcher)

    def finish(self, judging):
        return self.eventually(lambda: judging.result)

    def judge(self, source, *tests, **options):
        judging = self.site.submit(source, *tests, **options)
        self.finish(judging)
        return judging
