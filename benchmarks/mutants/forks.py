"""Tests in a forked process, within limits. They report through a pipe, so a crash loses nothing."""

import json
import os
import resource
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple, TextIO

import hypothesis
import pytest

_MEMORY = 2 * 2**30
_LONGEST_WAIT = 30
_SERVERS = {"postgres", "own_postgres", "redis_server", "browser"}


class Outcome(NamedTuple):
    test: str
    result: Literal["passed", "failed", "overran", "lost"]
    seconds: float = 0
    """Of CPU time."""
    touched: Sequence[str] = ()


def limit_time(seconds: float) -> None:
    """Ends this process after so much CPU time. A busy machine can set off only the alarm, which kills no mutant."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.alarm(_LONGEST_WAIT + int(10 * seconds))


def _cpu_time() -> float:
    """With that of the processes that a test has started."""
    others = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + others.ru_utime + others.ru_stime


class Child:
    """A pytest plugin, for the forked side. The first failure ends the process."""

    def __init__(self, pipe: TextIO) -> None:
        self._pipe, self._test = pipe, ""

    def send(self, outcome: Outcome) -> None:
        print(json.dumps(outcome), file=self._pipe, flush=True)

    def run(self, item: pytest.Item, then: pytest.Item, limit: float) -> float:
        """Fixtures that the test `then` shares stay set up."""
        if not item.config.pluginmanager.is_registered(self):
            item.config.pluginmanager.register(self)
        self._test = item.nodeid
        self.send(Outcome(self._test, "lost"))
        limit_time(limit)
        start = _cpu_time()
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None if then is item else then)
        signal.setitimer(signal.ITIMER_PROF, 0)
        return _cpu_time() - start

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo:
            self.send(Outcome(self._test, "failed"))
            os._exit(0)


def forked(work: Callable[[Child], None]) -> list[Outcome]:
    """The last word on each test that the work began."""
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            os.setpgid(0, 0)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
            work(Child(os.fdopen(writing, "w", encoding="utf-8")))
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, encoding="utf-8") as pipe:
        outcomes = {outcome.test: outcome for outcome in (Outcome(*json.loads(line)) for line in pipe)}
    _, status = os.waitpid(pid, 0)
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    overran = os.waitstatus_to_exitcode(status) == -signal.SIGPROF
    return [one._replace(result="overran") if overran and one.result == "lost" else one for one in outcomes.values()]


def in_pairs(items: Sequence[pytest.Item]) -> Iterator[tuple[pytest.Item, pytest.Item]]:
    return zip(items, [*items[1:], *items[-1:]], strict=True)


class _Session:
    def __init__(self, work: Callable[[dict[str, pytest.Item]], None]) -> None:
        self._work = work

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        # Any failing example will do, so none is shrunk.
        hypothesis.settings.register_profile(
            "mutants", hypothesis.settings(), phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate]
        )
        hypothesis.settings.load_profile("mutants")

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._work({item.nodeid: item for item in session.items if not _needs_a_server(item)})
        return True


def _needs_a_server(item: pytest.Item) -> bool:
    named = any(word in item.name for word in ("postgres", "redis"))
    return named or not _SERVERS.isdisjoint(getattr(item, "fixturenames", ()))


def with_tests(paths: Iterable[str], work: Callable[[dict[str, pytest.Item]], None]) -> bool:
    """Collects the tests, and hands them over by their ids. Returns whether that went well."""
    with TemporaryDirectory() as scratch:
        options = ["-qq", "-s", "--assert=plain", "-p", "no:cacheprovider", f"--basetemp={scratch}/tests"]
        return pytest.main([*options, *paths], [_Session(work)]) == pytest.ExitCode.OK
