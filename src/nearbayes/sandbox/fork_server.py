"""The clean process that workers come from: `python -m nearbayes.sandbox.fork_server [SOCKET]`.

It imports the libraries once and then forks a worker per request. It never sees a submission, a
grader or a solution, so a worker inherits none. Where there is no fork, it becomes the one worker.

A new worker must copy each page of memory that it touches, so it does as little as it can, and
without pathlib.
"""

import gc
import os
import pickle
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from io import BufferedReader, FileIO
from pathlib import Path
from typing import BinaryIO, NoReturn

import numpy.random

from nearbayes.sandbox.confinement import Confinement, library_roots, prctl
from nearbayes.sandbox.other_user import leave_root
from nearbayes.sandbox.protocol import FILE_BYTES, Preparation, Setup, Start
from nearbayes.sandbox.worker import receive, server

if sys.platform == "linux":
    import resource

# NumPy imports the first two on first use; homework often imports the rest.
_COMMON = "numpy.ma numpy.typing collections copy heapq itertools math operator statistics"
_OPEN_FILES = 32
_PR_SET_PDEATHSIG = 1


def main(control: int | None = None) -> None:
    """Fork on each request to the `control` socket or, without one, become a worker."""
    incoming = os.fdopen(os.dup(0), "rb")
    setup: Setup = receive(incoming)
    gc.disable()  # imports make many objects to search, and little garbage
    confinement = _warm_up(setup)
    server.prepare()
    gc.freeze()  # or each worker's collector would touch, and so copy, every page
    gc.enable()
    become_worker = partial(_become_worker, confinement)
    if control is None:
        outgoing, start = os.dup(1), receive(incoming)
        _prepare(start.preparation)
        become_worker(incoming, outgoing, start)
    incoming.close()
    _fork_on_request(socket.socket(fileno=control), become_worker)
    shutil.rmtree(setup.scratch, ignore_errors=True)  # an owner that was killed cannot
    os._exit(0)


def _warm_up(setup: Setup) -> Confinement | None:
    modules = []
    for name in (*_COMMON.split(), *setup.preload):
        with suppress(Exception, SystemExit):  # a worker that needs it will report the error
            package, _, last = name.rpartition(".")  # as in `from package import last`
            modules.append(__import__(package or name, fromlist=[last]))
    numpy.random.seed(0)
    if not setup.confined:
        return None
    packages = (sys.modules[module.__name__.partition(".")[0]] for module in modules)
    folders = {
        Path(path).parent
        for package in packages
        if package.__name__ != "nearbayes"
        for path in getattr(package, "__path__", ())
    }
    hidden = [Path(__file__).parents[1], *map(Path, setup.hidden)]
    return Confinement(library_roots(folders), hidden, setup.scratch, setup.landlock_abi)


@lru_cache(maxsize=1)
def _prepare(preparation: Preparation | None) -> None:
    if preparation:
        preparation[0](*preparation[1])
        gc.freeze()


def _fork_on_request(control: socket.socket, become_worker: Callable[..., NoReturn]) -> None:
    """A `Start` with a descriptor is answered by a pid; a pid, by that worker's exit code."""
    set_option = prctl()
    workers: set[int] = set()
    with suppress(ConnectionError):
        while (request := socket.recv_fds(control, 2**17, 1))[0]:
            message, descriptors = pickle.loads(request[0]), request[1]
            if descriptors and message.preparation:
                _prepare(message.preparation)
            if not descriptors:
                workers.remove(message)
                answer = _reap(message)
            elif answer := os.fork():
                workers.add(answer)
                os.close(descriptors[0])
            else:
                control.close()
                os.setpgid(0, 0)
                set_option(_PR_SET_PDEATHSIG, signal.SIGKILL)
                become_worker(BufferedReader(FileIO(descriptors[0])), descriptors[0], message)
            control.sendall(answer.to_bytes(4, "big", signed=True))
    for pid in workers:
        _reap(pid)


def _reap(pid: int) -> int:
    for kill in (os.killpg, os.kill):  # an unconfined worker may have started other processes
        with suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _become_worker(
    confinement: Confinement | None, incoming: BinaryIO, outgoing: int, start: Start
) -> NoReturn:
    try:
        os.chdir(start.scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = start.scratch
        if sys.platform == "linux":
            _limit_resources(start.megabytes)
        if confinement:
            confinement.apply(start.scratch)
        else:
            leave_root(start.scratch)
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nothing, descriptor)
        server.serve(incoming, outgoing, start)
    except BaseException:
        os.write(2, traceback.format_exc().encode())  # `print` is the worker's own by now
    os._exit(1)


def _limit_resources(megabytes: int) -> None:
    with open("/proc/self/statm", "rb", buffering=0) as sizes:  # noqa: PTH123
        in_use = int(sizes.read().split()[0]) * resource.getpagesize()
    limits = {
        resource.RLIMIT_AS: in_use + megabytes * 2**20,
        resource.RLIMIT_FSIZE: FILE_BYTES,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        hard = resource.getrlimit(kind)[1]
        lowest = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (lowest, lowest))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
