"""Short requests that arrive in a crowd are answered in batches, each on a single thread.

With a thread for each, Python would spend a third of its time switching between them.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from webapp.storage import Store

PATIENCE_SECONDS = 0.25  # after which the next batch does not wait for a slow one


@dataclass
class Batches:
    """One lane's batches. They take turns with those of any lane that has the same lock."""

    store: Store
    threads: ThreadPoolExecutor
    largest: int  # requests in a batch, all of which wait for the last
    turn: asyncio.Lock
    waiting: deque[tuple[Callable[[], object], asyncio.Future[Any]]] = field(default_factory=deque)
    feeder: asyncio.Task[None] | None = None

    async def __call__(self, work: Callable[[], object]) -> Any:
        answer = asyncio.Future[Any]()
        self.waiting.append((work, answer))
        self.feeder = self.feeder or asyncio.create_task(self._feed())
        if isinstance(result := await answer, Exception):
            raise result
        return result

    async def _feed(self) -> None:
        while self.waiting:
            async with self.turn:
                running = asyncio.create_task(self._run_some())
                await asyncio.wait([running], timeout=PATIENCE_SECONDS)
        self.feeder = None

    async def _run_some(self) -> None:
        batch = dict(self.waiting.popleft() for _ in range(min(self.largest, len(self.waiting))))
        results = await asyncio.wrap_future(self.threads.submit(self.store.together, batch))
        for answer, result in zip(batch.values(), results, strict=True):
            if not answer.cancelled():
                answer.set_result(result)
