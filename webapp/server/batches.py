"""Short requests that arrive in a crowd are answered in batches, each on a single thread.

With a thread for each, Python would spend a third of its time switching between them.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from webapp.storage import Store

Answer = TypeVar("Answer")

LARGEST = 48  # requests in a batch, all of which wait for the last
PATIENCE_SECONDS = 0.25  # after which the next batch does not wait for a slow one
THREADS = 8


class Batches:
    def __init__(self, store: Store, name: str) -> None:
        self.store, self.threads = store, ThreadPoolExecutor(THREADS, name)
        self.waiting = deque[tuple[Callable[[], object], asyncio.Future[Any]]]()
        self.feeder: asyncio.Task[None] | None = None

    def __call__(self, work: Callable[[], Answer]) -> asyncio.Future[Answer]:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self.waiting.append((work, answer))
        self.feeder = self.feeder or asyncio.create_task(self._feed())
        return answer

    async def _feed(self) -> None:
        try:
            while self.waiting:
                await asyncio.wait([self._start()], timeout=PATIENCE_SECONDS)
        finally:
            self.feeder = None

    def _start(self) -> asyncio.Future[Any]:
        batch = [self.waiting.popleft() for _ in range(min(LARGEST, len(self.waiting)))]
        tasks, answers = zip(*batch, strict=True)

        def hand_out(finished: asyncio.Future[list[object]]) -> None:
            if finished.cancelled():  # the server is stopping
                return
            for answer, result in zip(answers, finished.result(), strict=True):
                if answer.cancelled():
                    continue
                if isinstance(result, Exception):
                    answer.set_exception(result)
                else:
                    answer.set_result(result)

        running = asyncio.wrap_future(self.threads.submit(self.store.together, tasks))
        running.add_done_callback(hand_out)
        return running
