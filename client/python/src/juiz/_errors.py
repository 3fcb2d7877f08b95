"""What the package raises. A program that fails its tests is a result, never one of these."""


class JuizError(Exception):
    """The base of this package's errors.

    `code` is the name of a gRPC status code, and `reason` is one of those in docs/api.md. Either
    may be empty.
    """

    def __init__(self, message: str, code: str = "", reason: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason


class JudgeError(JuizError):
    """The judge or the connection failed. It says nothing about the program."""


class RequestError(JuizError):
    """The call was refused, and would be refused again."""


class InvalidTestError(JuizError):
    """A test is at fault. It says nothing about the program."""


class WebhookError(JuizError):
    """A webhook's signature is wrong or too old, so its body must not be believed."""


_FAULTS = {"UNAVAILABLE", "INTERNAL", "DATA_LOSS", "UNKNOWN", "CANCELLED", "DEADLINE_EXCEEDED"}


def status_error(message: str, code: str, reason: str) -> JuizError:
    if code == "UNAUTHENTICATED":
        message += "; set JUIZ_TOKEN, or give connect() a token"
    return (JudgeError if code in _FAULTS else RequestError)(message, code, reason)
