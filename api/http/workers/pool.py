"""A bounded queue of questions, and the processes that answer each of them once."""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

from api.http.responses import TRY_AGAIN, ApiError
from api.http.waiting import Waiter
from api.http.workers.answers import Answer, Answers
from api.http.workers.process import WorkerProcess
from api.http.workers.wire import Asked, Recorded
from tracker.config import Config
from tracker.language.phrases import said

MAX_WAITING = 64
MAX_WAITING_OF_ONE = 16
"""Different questions of one caller."""
GRACE = 1.0
"""Seconds for which work goes on with nobody waiting. Starting a new process costs about as much."""
IDLE = 300.0
"""Seconds after which a process with no work ends, and gives its memory back."""
RETRY = {"Retry-After": "5"}

log = logging.getLogger(__name__)


def busy() -> ApiError:
    message = said("The server is busy with other forecasts, audits and downloads. Try again in a few seconds.")
    return ApiError(503, "busy", message, headers=RETRY)


def unavailable() -> ApiError:
    return ApiError(503, "unavailable", TRY_AGAIN, headers=RETRY)


@dataclass(eq=False)
class Question:
    key: bytes
    asked: Asked
    caller: str
    shared: bool
    waiters: set[Waiter] = field(default_factory=set)
    begun: bool = False
    settled: bool = False
    answer: Answer | None = None
    """None for a settled one whose worker failed."""
    worker: WorkerProcess | None = None
    countdown: threading.Timer | None = None


class Pool:
    def __init__(self, config: Config, tell: Callable[[Recorded], None]) -> None:
        """`tell` hears of each command that a worker stores, even if nobody waits for the reply any more."""
        self._config, self._tell = config, tell
        self.size = 0
        """How many processes it may have. With none, each request's own thread does its work."""
        self.answered = 0
        self._changed = threading.Condition()
        self._answers = Answers()
        self._open: dict[bytes, Question] = {}
        self._queues: dict[str, deque[Question]] = {}
        """One for each caller. They take turns, so that one caller's many questions delay another's by one."""
        self._threads: set[threading.Thread] = set()
        self._idle = 0

    def enable(self) -> None:
        """At least two, so that one long forecast does not stop every audit. They start when they are needed."""
        self.size = min(max((os.cpu_count() or 1) - 1, 2), 4)

    @property
    def waiting(self) -> int:
        """The questions that are queued, or being worked on."""
        return len(self._open)

    def ask(
        self, key: bytes | None, asked: Asked, caller: str, waiter: Waiter, charge: Callable[[], None]
    ) -> Answer | Question:
        """A `Question` wakes the waiter when it is settled, and must be left. `charge` is called if it is new work.

        With no `key`, its answer is neither shared nor remembered.
        """
        shared, key = key is not None, key or uuid4().bytes
        with self._changed:
            if answer := self._answers.recall(key):
                return answer
            if key not in self._open:
                self._insist_on_room(caller)
                charge()
                self._open[key] = Question(key, asked, caller, shared)
                self._queues.setdefault(caller, deque()).append(self._open[key])
                self._changed.notify()
                if self._idle < sum(map(len, self._queues.values())) and len(self._threads) < self.size:
                    self._threads.add(thread := threading.Thread(target=self._serve, name="costly", daemon=True))
                    thread.start()
            self._open[key].waiters.add(waiter)
            return self._open[key]

    def leave(self, question: Question, waiter: Waiter) -> None:
        with self._changed:
            question.waiters.discard(waiter)
            if question.waiters or question.settled or question.countdown:
                return
            if question.begun and question.asked.writes:
                return  # An import stores its private notes after its command, and must not stop between them.
            if question.begun:
                question.countdown = threading.Timer(GRACE, self._abandon, [question])
                question.countdown.daemon = True
                question.countdown.start()
            else:
                self._queues[question.caller].remove(question)
                if not self._queues[question.caller]:
                    del self._queues[question.caller]
                self._settle(question, None)

    def forget(self) -> None:
        with self._changed:
            self._answers.clear()

    def close(self) -> None:
        with self._changed:
            self.size = 0
            self._queues.clear()
            for question in list(self._open.values()):
                self._stop(question)
            self._answers.clear()
            self._changed.notify_all()
            threads = list(self._threads)
        for thread in threads:
            thread.join(timeout=5)

    def _insist_on_room(self, caller: str) -> None:
        if len(self._queues.get(caller, ())) >= MAX_WAITING_OF_ONE:
            message = said("Too many of your forecasts, audits and downloads are waiting. Try again in a few seconds.")
            raise ApiError(429, "rate_limited", message, headers=RETRY)
        if len(self._open) >= MAX_WAITING or not self.size:
            raise busy()

    def _abandon(self, question: Question) -> None:
        with self._changed:
            question.countdown = None
            if not question.waiters:
                self._stop(question)

    def _stop(self, question: Question) -> None:
        if question.worker and not question.settled:
            question.worker.kill()
        self._settle(question, None)

    def _settle(self, question: Question, answer: Answer | None) -> None:
        if not question.settled:
            question.answer, question.settled = answer, True
            del self._open[question.key]
            for waiter in question.waiters:
                waiter.wake()

    def _next(self) -> Question | None:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._queues or not self.size, IDLE)
            self._idle -= 1
            if not self._queues:
                self._threads.discard(threading.current_thread())
                return None
            queue = self._queues.pop(caller := next(iter(self._queues)))
            question = queue.popleft()
            if queue:
                self._queues[caller] = queue
            question.begun = True
            return question

    def _serve(self) -> None:
        worker = None
        while question := self._next():
            answer = None
            try:
                if worker and not worker.is_alive:
                    worker.close()
                    worker = None
                worker = worker or WorkerProcess(self._config)
                answer = self._answer(question, worker)
            except (EOFError, OSError) as error:
                if not question.settled:
                    log.warning("A worker gave no answer: %s", error if isinstance(error, OSError) else "it ended.")
            with self._changed:
                is_sound = answer is not None and not question.settled
                self.answered += is_sound
                if answer and answer.status == 200 and is_sound and question.shared:
                    self._answers.remember(question.key, answer)
                self._settle(question, answer)
            if worker and not is_sound:
                worker.close()
                worker = None
            del question, answer  # Or an idle thread would keep a large answer's file.
        if worker:
            worker.close()

    def _answer(self, question: Question, worker: WorkerProcess) -> Answer | None:
        with self._changed:
            if question.settled:
                return None
            question.worker = worker
        begun, chunks = worker.ask(question.asked)
        for recorded in begun.recorded:
            self._tell(recorded)
        answer = Answer(begun)
        for chunk in chunks:
            answer.append(chunk)
            with self._changed:
                if not self._answers.has_room_for(answer):
                    return None
        return answer
