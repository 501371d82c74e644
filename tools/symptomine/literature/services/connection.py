"""HTTP requests that keep to a service's rate, retry transient faults, and show no secret."""

import io
import time
from collections.abc import Callable, Mapping
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self, TypeVar

import httpx
from filelock import FileLock
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from symptomine.errors import SymptomineError
from symptomine.jobs import Job, OutOfTime

_ATTEMPTS = 6
FIRST_BACKOFF = 1.0
_LONGEST_BACKOFF = 120
_CONNECT_SECONDS, _READ_SECONDS = 5, 60
_MAX_REPLY = 500_000_000

T = TypeVar("T")


class ServiceError(SymptomineError):
    pass


class Refusal(ServiceError):
    """A refusal that is not retried, since asking again would get the same answer."""


class TransientError(Exception):
    """A fault that may be gone in a moment."""

    def __init__(self, reason: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.status, self.retry_after = status, retry_after


def _pause(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return max(error.retry_after, wait_exponential(FIRST_BACKOFF)(state))


class Connection:
    offline_advice = (
        "With no network, save papers elsewhere and add them with `symptomine ingest PATH`"
    )

    def __init__(
        self, name: str, url: str, per_second: float, cache: Path, job: Job, secret: str = ""
    ) -> None:
        self.name, self.job = name, job
        self._url, self._secret = url.rstrip("/"), secret
        # The rate is a little under the limit, since requests arrive less evenly than they leave.
        self._interval = 1.15 / per_second
        cache.mkdir(parents=True, exist_ok=True)
        self._turns = cache / f"turn-{sha256(self._url.encode()).hexdigest()[:12]}"
        self._client = httpx.Client(headers={"User-Agent": f"symptomine/{version('symptomine')}"})
        self._has_connected = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._client.close()

    def fail(self, reason: str) -> ServiceError:
        shown = reason.replace(self._secret, "[key]") if self._secret else reason
        return ServiceError(f"{self.name} {shown[:400].rstrip('.')}.")

    def retrying(self, attempt: Callable[[], T], attempts: int = _ATTEMPTS) -> T:
        def gives_up(state: RetryCallState) -> bool:
            longest = min(_LONGEST_BACKOFF, self.job.seconds_left)
            return state.attempt_number >= attempts or state.upcoming_sleep > longest

        retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            wait=_pause,
            stop=gives_up,
            before_sleep=lambda state: self.job.progress(
                f"{self.name} is busy; trying again in {state.upcoming_sleep:.0f} s"
            ),
            sleep=self.job.wait,
            reraise=True,
        )
        try:
            return retrying(attempt)
        except TransientError as error:
            raise self.fail(f"{str(error).rstrip('.')}. Try again later") from None

    def read(
        self,
        path: str,
        query: Mapping[str, str | int] | None = None,
        form: Mapping[str, str | int] | None = None,
        patience: float = _READ_SECONDS,
    ) -> bytes:
        buffer = io.BytesIO()
        self.copy(path, buffer, query, form, patience)
        return buffer.getvalue()

    def copy(
        self,
        path: str,
        sink: BinaryIO,
        query: Mapping[str, str | int] | None = None,
        form: Mapping[str, str | int] | None = None,
        patience: float = _READ_SECONDS,
    ) -> None:
        """Copy a reply to `sink` in one attempt, which ends after `patience` seconds of silence.

        A form is posted, which keeps a key out of URLs and so out of logs.
        """
        self._take_turn()
        left = max(0.1, self.job.seconds_left)
        try:
            with self._client.stream(
                "POST" if form else "GET",
                f"{self._url}/{path}",
                params=query,
                data=form,
                timeout=httpx.Timeout(min(patience, left), connect=_CONNECT_SECONDS),
                follow_redirects=not form,
            ) as reply:
                self._has_connected = True
                self._check(reply)
                size = 0
                for chunk in reply.iter_bytes():
                    self.job.wait()
                    if (size := size + len(chunk)) > _MAX_REPLY:
                        raise self.fail(f"sent over {_MAX_REPLY // 10**6} MB in one reply")
                    sink.write(chunk)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            if self._has_connected:
                raise TransientError("can no longer be reached") from None
            reason = f"cannot be reached ({str(error) or 'no answer'}). {self.offline_advice}"
            raise self.fail(reason.strip()) from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects) as error:
            raise self.fail(
                f"has a wrong address in the settings ({type(error).__name__})"
            ) from None
        except httpx.HTTPError as error:
            if self.job.seconds_left <= 0:
                raise OutOfTime(f"{self.name} did not answer in the time for one call.") from None
            raise TransientError(f"broke off its reply ({type(error).__name__})") from None

    def _check(self, reply: httpx.Response) -> None:
        """Raise for an error status. The body is not shown, as NCBI's echoes the caller's key."""
        status = reply.status_code
        if status in (408, 429) or status >= 500:
            after = reply.headers.get("Retry-After", "")
            raise TransientError(
                f"answered {status}", status, float(after) if after.isdecimal() else 0
            )
        if status == 404:
            raise Refusal(
                f"{self.name} has no {reply.url.path.rpartition('/')[2] or 'such folder'}."
            )
        if status != 200:
            hint = "; check NCBI_API_KEY" * bool(self._secret and status in (400, 401, 403))
            raise Refusal(f"{self.name} refused the request with status {status}{hint}.")

    def _take_turn(self) -> None:
        """Wait until the rate limit allows a request.

        Services count by IP address, so all local processes share the last request's time in a
        file.
        """
        with FileLock(self._turns.with_suffix(".lock")):
            last, now = self._turns.read_text() if self._turns.exists() else "", time.time()
            # A time that is over a minute ahead means that the clock was set back, and is ignored.
            due = float(last or 0) + self._interval
            turn = due if now < due < now + 60 else now
            self._turns.write_text(f"{turn:.3f}")
        self.job.wait(turn - now)
