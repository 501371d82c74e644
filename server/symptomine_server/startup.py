"""Open the library in the background, so that the server answers its first request at once."""

import gc
import logging
import threading
from concurrent.futures import Future

import anyio
import anyio.to_thread

from symptomine.differential.profile_cache import warm_up_profiles
from symptomine.library import Library, storage_errors
from symptomine.opening import open_library
from symptomine.progress import Progress
from symptomine.ranking.learned import warm_up
from symptomine.settings import Settings

_log = logging.getLogger("symptomine")
_POLL_SECONDS = 0.05
_LONGEST_WAIT_FOR_PROFILES = 10


def _prepare_differential(library: Library) -> None:
    """A very large index takes minutes over this, and the other tools need not wait for that."""
    thread = threading.Thread(target=warm_up_profiles, args=[library], daemon=True)
    thread.start()
    thread.join(_LONGEST_WAIT_FOR_PROFILES)


class Startup:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._message = ""
        self._attempt = self._begin()

    def _begin(self) -> Future[Library]:
        attempt: Future[Library] = Future()

        def run() -> None:
            try:
                library = open_library(self._settings, self._note, may_spawn=True)
                with storage_errors():
                    warm_up(library)
                _prepare_differential(library)
                # Searching the loaded vocabulary for garbage would hold a call up for 160 ms.
                gc.unfreeze()
                gc.collect()
                gc.freeze()
                attempt.set_result(library)
            except Exception as error:
                attempt.set_exception(error)

        # The thread is a daemon, so the server can exit during the set-up, which is safe to kill.
        threading.Thread(target=run, daemon=True).start()
        return attempt

    def _note(self, message: str) -> None:
        _log.info(message)
        self._message = message

    @property
    def is_busy(self) -> bool:
        return not self._attempt.done()

    async def library(self, progress: Progress) -> Library:
        """Wait for the set-up, passing on its progress. One that failed or is stale is redone."""
        attempt = self._attempt
        is_unusable = attempt.done() and (
            attempt.exception() or await anyio.to_thread.run_sync(lambda: attempt.result().is_stale)
        )
        if is_unusable and attempt is self._attempt:
            self._attempt = self._begin()
        attempt = self._attempt
        while not attempt.done():
            progress(self._message)
            await anyio.sleep(_POLL_SECONDS)
        return attempt.result()
