"""The client for asyncio."""

import asyncio
import unittest

import juiz
from support import DOUBLE


class AsyncioTest(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.judge = juiz.aio.connect(slots=1)
        self.addAsyncCleanup(self.judge.close)

    def double(self, answer):
        return self.judge.evaluate(DOUBLE, language="python", tests=[("1", answer)])

    async def test_more_calls_at_once_than_the_server_takes(self):
        results = await asyncio.gather(*(self.double(str(2 + n % 2)) for n in range(300)))
        self.assertEqual([result.passed for result in results], [1, 0] * 150)

    async def test_many_from_either_kind_of_iterable(self):
        programs = [juiz.Program(DOUBLE, language="python", tests=[("1", a)]) for a in "232"]

        async def produced():
            for program in programs:
                await asyncio.sleep(0.01)
                yield program

        for source in programs, produced():
            self.assertEqual([r.passed async for r in self.judge.evaluate_many(source)], [1, 0, 1])

    async def test_cancelling_frees_the_only_slot(self):
        limits = juiz.Limits(wall_seconds=3600)
        source = "import time; time.sleep(3600)"
        call = self.judge.evaluate(source, language="python", tests=[("", "")], limits=limits)
        with self.assertRaises(asyncio.TimeoutError):
            await asyncio.wait_for(call, 1)
        self.assertTrue((await asyncio.wait_for(self.double("2"), 120)).accepted)

    async def test_submitting(self):
        submission = await self.judge.submit(DOUBLE, language="python", own_test=("4", None))
        changes = [change async for change in self.judge.watch(submission.id)]
        self.assertIs(changes[-1].state, juiz.State.DONE)
        self.assertEqual((await self.judge.wait(submission.id)).tests[0].stdout, b"8\n")
