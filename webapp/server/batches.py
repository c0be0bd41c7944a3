"""Short requests that arrive in a crowd are answered in batches, one batch at a time.

Threads that run at once would spend a third of their time handing Python to each other.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from webapp.storage import Store

Waiting = deque[tuple[Callable[[], object], asyncio.Future[Any]]]
PATIENCE_SECONDS = 0.25  # after which the next batch does not wait for a slow one


class Batches:
    def __init__(self, store: Store, threads: ThreadPoolExecutor, sizes: dict[str, int]) -> None:
        self.store, self.threads, self.sizes = store, threads, sizes
        self.waiting = {lane: Waiting() for lane in sizes}
        self.feeder: asyncio.Task[None] | None = None

    async def __call__(self, lane: str, work: Callable[[], object]) -> Any:
        answer = asyncio.Future[Any]()
        self.waiting[lane].append((work, answer))
        self.feeder = self.feeder or asyncio.create_task(self._feed())
        if isinstance(result := await answer, Exception):
            raise result
        return result

    async def _feed(self) -> None:
        while any(self.waiting.values()):
            await asyncio.wait([asyncio.create_task(self._run_some())], timeout=PATIENCE_SECONDS)
        self.feeder = None

    async def _run_some(self) -> None:
        batch = dict(
            queue.popleft()
            for lane, queue in self.waiting.items()
            for _ in range(min(self.sizes[lane], len(queue)))
        )
        results = await asyncio.wrap_future(self.threads.submit(self.store.together, batch))
        for answer, result in zip(batch.values(), results, strict=True):
            if not answer.cancelled():
                answer.set_result(result)
