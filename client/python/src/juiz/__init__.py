"""Judge programs in a sandbox, through a Juiz server.

    with juiz.connect() as judge:
        result = judge.evaluate("print(input())", language="python", tests=[("1", "1")])

`juiz.aio` has the same calls for asyncio.
"""

from . import aio
from ._errors import InvalidTestError, JudgeError, JuizError, RequestError, WebhookError
from ._judge import Judge, connect
from ._programs import Checker, Comparison, Limits, Program
from ._results import Difference, Problem, Result, State, Submission, TestResult, Verdict
from ._webhooks import Webhook, verify_webhook

__all__ = [
    "Checker",
    "Comparison",
    "Difference",
    "InvalidTestError",
    "Judge",
    "JudgeError",
    "JuizError",
    "Limits",
    "Problem",
    "Program",
    "RequestError",
    "Result",
    "State",
    "Submission",
    "TestResult",
    "Verdict",
    "Webhook",
    "WebhookError",
    "aio",
    "connect",
    "verify_webhook",
]
