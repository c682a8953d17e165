"""A port that is a program, spoken to over standard input and output."""

import contextlib
import os
import time
from collections.abc import Iterator, Sequence

from segedu.conformance.cases import Case
from segedu.conformance.ports import Fault, Replies, too_slow
from segedu.conformance.protocol import ProtocolError, Words, case_text, quoted, read_answer
from segedu.conformance.systems import ending, located
from segedu.mistakes.processes import Process

MOST_BYTES = 50_000_000  # in one answer: several times the longest of any vector
BYTES_A_PIXEL = 500  # for a larger picture


class Flood(Exception):
    """An answer has passed `MOST_BYTES`."""


class Program:
    """`command` runs without a shell, and has `timeout` seconds for each answer."""

    def __init__(self, command: Sequence[str | os.PathLike[str]], timeout: float) -> None:
        self.command, self.timeout = located(command), timeout

    def replies(self, cases: Sequence[Case], deadline: float) -> Replies:
        """All cases go to one process. After a fault they go one by one, to find the case to blame.

        The first unanswered case may be innocent, since a crash loses whatever was not yet flushed.
        """
        done, suspect = 0, None
        while done < len(cases):
            batch = cases[done : done + 1] if suspect else cases[done:]
            with contextlib.closing(self._converse(batch, deadline)) as replies:
                for case, reply in replies:
                    if not isinstance(reply, Fault):
                        done += 1
                        yield case, reply
                    elif len(batch) > 1:
                        suspect = case, reply
                    else:
                        yield case, reply
                        return
        if suspect and suspect[1].kind != "hang":  # a slow program may just have been holding its output
            case, fault = suspect
            message = f"{fault.message}; this happens only when one process gets several cases"
            yield case, fault._replace(message=message)

    def _converse(self, cases: Sequence[Case], deadline: float) -> Replies:
        """One process's replies, which may stop short if it exits cleanly after at least one."""
        with start(self.command, "".join(map(case_text, cases)).encode()) as process:
            received, most, ended = 0, MOST_BYTES, False

            def output() -> Iterator[bytes]:
                nonlocal received, ended
                for chunk in process.output():
                    if (received := received + len(chunk)) > most:
                        raise Flood
                    yield chunk
                ended = True

            words = Words(output())
            for case in cases:
                timeout, most = self.timeout * case.bulk, max(MOST_BYTES, BYTES_A_PIXEL * case.size)
                received, process.deadline = 0, min(time.monotonic() + timeout, deadline)
                reply = None
                try:
                    try:
                        reply = read_answer(words, case.algorithm)
                        if reply is not None and case is cases[-1] and (extra := words.next()):
                            raise ProtocolError(_too_much(extra))
                    except ProtocolError:
                        if not (ended and process.status()):  # a crash is the better explanation
                            raise
                    if ended and (status := process.status()):
                        fault = Fault("crash", ending(status))
                    elif reply is not None:
                        yield case, reply
                        continue
                    elif case is not cases[0]:
                        return
                    else:
                        fault = Fault("nonsense", "it exited without printing an answer")
                except ProtocolError as error:
                    fault = Fault("nonsense", str(error))
                except Flood:
                    fault = Fault("flood", f"it printed over {most // 10**6} MB for one answer")
                except TimeoutError:
                    fault = too_slow(timeout, process.deadline == deadline)
                    if reply is not None:
                        fault = Fault("hang", "it answered, but did not exit at the end of its input")
                yield case, fault._replace(stderr=process.stderr())
                return


def start(command: Sequence[str], text: bytes) -> Process:
    try:
        return Process(command, text)
    except OSError as error:
        cause = f"{error.strerror or error}; if it is a script, put its interpreter before it"
        raise OSError(f"cannot run {command[0]!r}: {cause.lower()}") from error


def _too_much(word: str) -> str:
    if word == "end":
        return "there is an 'end' too many; after 'decline', print none"
    return f"after the last answer came {quoted(word)}; debugging prints belong on standard error"
