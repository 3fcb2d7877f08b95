"""How DOMjudge's judgehosts bear wrong settings, a failing server, and their own end."""

import random
import threading
import time
import unittest

from domjudge_case import SUM, DomjudgeCase, sums
from domjudge_server import PASSWORD, Domjudge


def once(word, action):
    """A hook for the first request whose path has the word, and whose answer is not empty."""
    first = threading.Lock()

    def hook(path, handler):
        is_idle = word == "fetch-work" and handler.answer == b"[]"
        return word in path and not is_idle and first.acquire(blocking=False) and action(handler)

    return hook


class Settings(DomjudgeCase):
    def test_a_wrong_password(self):
        self.start(slots=2, secret="not this")
        self.expect_one_error('refuses the password of the user \\"judgehost\\"')

    def test_a_wrong_version(self):
        self.site.version = "8.3.2"
        self.start(slots=2)
        self.expect_one_error("only version 9")

    def test_a_wrong_path(self):
        self.start(slots=2, url=self.site.url + "/jury")
        self.expect_one_error("is no DOMjudge 9")

    def test_a_redirect_is_not_followed(self):
        moved = {"Location": f"{self.site.url}/moved"}
        self.site.before = lambda path, handler: handler.reply(301, headers=moved)
        self.start()
        self.expect_one_error("/dj/moved")

    def test_a_server_that_starts_later(self):
        self.site.stop()
        self.start(slots=2, url=self.site.url + "/api/v4/")
        self.expect_one_error("no reply from the server")
        self.assertIn('juiz_worker_up{platform="domjudge"} 0', self.status_page("metrics"))
        self.site.start()
        self.assertEqual(self.judge(SUM).result, "correct")
        self.eventually(lambda: self.status_page("health") == "serving\n")

    def test_certificates_are_checked(self):
        context, chain = self.make_certificate()
        self.site = Domjudge(self.addCleanup, context)
        by_number = self.site.url.replace("localhost", "127.0.0.1")
        for flags, url in (([], None), (["--platform-ca", chain], by_number)):
            self.start(*flags, url=url)
            self.expect_one_error("certificate is not trusted")
            self.stop()
        self.assertEqual(self.site.requests, [])
        self.start("--platform-ca", chain)
        self.assertEqual(self.judge(SUM).result, "correct")

    def test_the_secret_file_as_people_save_it(self):
        for text in (PASSWORD, f"\ufeff{PASSWORD}\r\n\r\n", f"# The judgehost's.\n {PASSWORD} \n"):
            self.start("--domjudge-password-file", self.write("password", text), secret="")
            self.assertEqual(self.judge(SUM).result, "correct")
            self.stop()
        own = self.write("restapi.secret", "# Made by hand.\ndefault\thttp://x/api\tother\tword\n")
        self.start("--domjudge-password-file", own)
        self.expect_one_error('the user \\"other\\"')

    def test_flags_that_cannot_work_stop_the_start(self):
        url = ["--domjudge", self.site.url]
        good = ["--domjudge-password-file", self.write("password", PASSWORD)]
        wide = ["--domjudge-password-file", self.write("wide", PASSWORD.encode("utf-16"))]
        self.assertIn("JUIZ_DOMJUDGE_PASSWORD", self.refusal(*url))
        self.assertIn("UTF-16", self.refusal(*url, *wide))
        for line in ("#default http://x/api user word", "default http://x/api user word # old"):
            self.assertIn("four words", self.refusal(*url, good[0], self.write("odd", line)))
        self.assertIn("a URL", self.refusal("--domjudge", "http://localhost:99999", *good))
        self.assertIn("no slots", self.refusal(*url, *good, "--slots", "0"))
        self.assertIn("letters", self.refusal(*url, *good, "--domjudge-name", "a/b"))
        self.assertIn("PEM", self.refusal(*url, *good, "--platform-ca", good[1]))
        self.assertNotIn(
            "hunter2", self.refusal("--domjudge", "http://me:hunter2@localhost", *good)
        )


class Faults(DomjudgeCase):
    def expect_correct(self, judging, repeats=0):
        self.assertEqual(self.finish(judging), "correct")
        self.assertEqual((len(self.site.repeats), self.site.errors), (repeats, []))

    def test_a_request_that_fails_is_made_again(self):
        self.start("--platform-timeout", "1")
        faults = {
            "config": lambda handler: handler.reply(200, b"<html>"),
            "source": lambda handler: handler.reply(200, b'[{"filename": "../a", "content": ""}]'),
            "testcase": lambda handler: handler.reply(200, b"[" * 100_000),
            "update-judging": lambda handler: handler.reply(502),
            "add-judging-run": lambda handler: handler.hang_up(),
            "get_files": lambda handler: time.sleep(10) or handler.hang_up(),
        }
        for number, (word, fault) in enumerate(faults.items()):
            with self.subTest(word):
                self.site.before = once(word, fault)
                self.expect_correct(self.site.submit(SUM, [(f"{number} 0\n", str(number))] * 2))

    def test_a_result_whose_reply_is_lost_is_not_posted_again(self):
        self.start()
        for fault in (lambda h: h.hang_up(), lambda h: h.reply(504), lambda h: h.reply(500)):
            self.site.after = once("add-judging-run", fault)
            self.expect_correct(self.site.submit(SUM, sums(3)))

    def test_in_a_rejudging_only_a_second_post_can_tell(self):
        self.start()
        self.site.after = once("add-judging-run", lambda handler: handler.hang_up())
        self.expect_correct(self.site.submit(SUM, sums(3), is_visible=False), repeats=1)

    def test_results_that_the_server_never_takes_are_given_back(self):
        self.start()
        self.site.before = lambda path, handler: "add-judging-run" in path and handler.reply(413)
        self.site.submit(SUM, sums(3))
        self.eventually(lambda: self.site.errors and not self.site.claims)
        self.assertEqual(self.site.errors[0]["hostname"], "host-0")
        self.assertIn("status 413", self.site.errors[0]["description"])
        self.eventually(lambda: "every judgehost is disabled" in self.server.log())
        self.assertIn("503", self.status_page("health"))

    def test_a_first_result_outlasts_two_failed_posts(self):
        self.start()
        statuses = [500, 502]
        self.site.before = lambda path, handler: (
            "add-judging-run" in path and statuses and handler.reply(statuses.pop())
        )
        self.expect_correct(self.site.submit(SUM, sums(2)))

    def test_an_overloaded_server_disables_nothing(self):
        self.start()
        statuses = [503] * 6
        self.site.before = lambda path, handler: (
            "add-judging-run" in path and statuses and handler.reply(statuses.pop())
        )
        self.expect_correct(self.site.submit(SUM))

    def test_a_task_is_kept_while_the_server_takes_no_writes(self):
        self.start()
        refused = []

        def refuse(path, handler):
            is_refused = judging.runs and handler.command != "GET" and "judgehosts" not in refused
            return is_refused and (refused.append(path) or handler.reply(500))

        with self.site.lock:
            judging = self.site.submit(SUM, sums(2))
            self.site.before = refuse
        self.expect_correct(judging)
        self.assertIn("judgehosts/internal-error", refused)

    def test_a_reply_that_holds_no_task_is_an_error(self):
        odd = b'[{"judgetaskid": "7"}]'
        self.site.before = lambda path, handler: "fetch-work" in path and handler.reply(200, odd)
        self.start()
        self.expect_one_error("no list of tasks")

    def test_the_server_restarts(self):
        self.start(slots=2)
        judging = self.site.submit("sleep 0.2\n" + SUM, sums(10))
        self.eventually(lambda: judging.runs)
        with self.site.lock:
            self.site.stop()
        self.eventually(self.errors)
        self.site.start()
        self.expect_correct(judging)

    def test_a_kill_while_the_server_answers(self):
        def kill(_):
            self.server.process.kill()
            time.sleep(0.3)

        for word in ("fetch-work", "update-judging", "add-judging-run"):
            with self.subTest(word):
                self.site.after = once(word, kill)
                self.start()
                judging = self.site.submit(SUM, sums(3), is_visible=False)
                self.server.process.wait(60)
                self.start()
                self.expect_correct(judging)
                self.stop()

    def test_kills_at_any_time_and_fewer_slots_afterwards(self):
        chance = random.Random(19)
        judgings = [self.site.submit(SUM, sums(12)) for _ in range(25)]
        for _ in range(10):
            self.start(slots=3)
            time.sleep(chance.uniform(0.05, 0.3))
            self.server.process.kill()
            self.server.process.wait()
        self.start(slots=1)
        for judging in judgings:
            self.expect_correct(judging)

    def test_a_journal_of_a_database_that_is_gone_is_dropped(self):
        self.start()
        old = self.site.submit("sleep 20")
        self.eventually(lambda: old.compile)
        self.server.process.kill()
        self.site.stop()
        port, self.site = self.site.port, Domjudge(self.addCleanup)
        self.site.stop()
        self.site.port = port
        self.site.start()
        new = self.site.submit(SUM, [("5 5\n", "10\n")])
        self.assertEqual(new.tasks[0]["judgetaskid"], old.tasks[0]["judgetaskid"])
        self.start()
        self.expect_correct(new)

    def test_on_sigterm_it_finishes_what_it_holds_and_takes_no_more(self):
        self.start()
        held = self.site.submit("sleep 0.2\n" + SUM, sums(5))
        self.eventually(lambda: held.compile)
        later = self.site.submit(SUM)
        self.stop()
        self.assertEqual((held.result, later.compile), ("correct", None))
        self.assertEqual(len(self.site.claims), 5)

    def test_what_outlasts_the_drain_time_is_finished_after_a_restart(self):
        self.start("--drain-time", "0.1")
        held = self.site.submit("sleep 2\n" + SUM)
        self.eventually(lambda: held.compile)
        self.stop()
        self.assertEqual(held.runs, {})
        self.start()
        self.expect_correct(held)


if __name__ == "__main__":
    unittest.main()
