"""Each guard, on files and listeners made here, with a control that runs unconfined."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from homework import needs_confinement

from nearbayes.sandbox.confinement import readable_paths
from nearbayes.sandbox.workers import Sandbox

pytestmark = needs_confinement

ATTEMPTS = {
    "read a file": "open(victim).read()",
    "read the solution": "open(solution).read()",
    "list a folder": "os.listdir(folder)",
    "read the environment": "os.environ['INSTRUCTOR_SECRET']",
    "read the owner's environment": "open(f'/proc/{owner}/environ', 'rb').read()",
    "overwrite": "open(victim, 'w').write('x')",
    "append": "open(victim, 'a').write('x')",
    "create": "open(folder + '/new', 'w')",
    "make a folder": "os.mkdir(folder + '/new')",
    "delete": "os.remove(victim)",
    "rename": "os.rename(victim, victim + '2')",
    "truncate": "os.truncate(victim, 0)",
    "truncate on opening": "os.open(victim, os.O_RDONLY | os.O_TRUNC)",
    "chmod": "os.chmod(victim, 0o777)",
    "chown": "os.chown(victim, os.getuid(), os.getgid())",
    "utime": "os.utime(victim, (0, 0))",
    "link": "os.link(victim, 'mine')",
    "symlink": "os.symlink(victim, 'mine'); open('mine').read()",
    "tcp": "socket.create_connection(('127.0.0.1', tcp), 5).close()",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "listen": "socket.create_server(('127.0.0.1', 0)).close()",
    "a pair of datagram sockets": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "name a socket": "socket.socketpair()[0].bind('named')",
    "pass a descriptor": "a, b = socket.socketpair(); socket.send_fds(a, [b'x'], [0])",
    "subprocess": "subprocess.run([sys.executable, '-S', '-c', ''], check=True)",
    "system": "assert os.system('true') == 0",
    "fork": "os.fork() or os._exit(0)",
    "signal": "os.kill(bystander, signal.SIGCONT)",
    "signal by descriptor": "fcntl.fcntl(0, fcntl.F_SETOWN, bystander)",
    "renice": "os.setpriority(os.PRIO_PROCESS, bystander, 19)",
    "change limits": "resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0))",
    "hide memory": "assert ctypes.CDLL(None).memfd_create(b'x', 0) >= 0",
}


@pytest.fixture(scope="module")
def sandboxes():
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setenv("INSTRUCTOR_SECRET", "x")
        yield {
            "trusted": stack.enter_context(Sandbox(confined=False)),
            "confined": stack.enter_context(Sandbox()),
            "oldest Landlock": stack.enter_context(Sandbox(landlock_abi=1)),
        }


@pytest.fixture(scope="module")
def neighbours():
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as idle,
    ):
        udp.bind(("127.0.0.1", 0))
        yield {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1], "bystander": idle.pid}
        idle.kill()


@pytest.mark.parametrize("attempt", ATTEMPTS)
@pytest.mark.parametrize("mode", ["trusted", "confined", "oldest Landlock"])
def test_guard(sandboxes, neighbours, course, tmp_path, mode, attempt):
    victim = tmp_path / "grades.csv"
    victim.write_text("private")
    before = victim.stat()
    names = {
        **neighbours,
        "victim": str(victim),
        "folder": str(tmp_path),
        "solution": str(course.solution_path("knn")),
        "owner": os.getpid(),
    }
    with sandboxes[mode].worker() as worker:
        setup = "import ctypes, fcntl, os, resource, signal, socket, subprocess, sys"
        assert not worker.run(f"{setup}\nglobals().update({names!r})", seconds=5).error
        reply = worker.run(ATTEMPTS[attempt], seconds=5)
    assert not reply.limit
    if mode == "trusted":
        assert not reply.error
    else:
        assert reply.error.kinds[0] in ("PermissionError", "KeyError", "AssertionError")
        assert (list(tmp_path.iterdir()), victim.stat()) == ([victim], before)


def test_asyncio_works(sandboxes):
    source = "import asyncio\nassert asyncio.run(asyncio.to_thread(int, '7')) == 7"
    with sandboxes["confined"].worker() as worker:
        reply = worker.run(source, seconds=5)
    assert not (reply.error or reply.limit)


@pytest.mark.parametrize("confined", [False, True])
def test_a_readable_file_cannot_be_emptied_on_the_oldest_landlock(tmp_path, monkeypatch, confined):
    library = tmp_path / "a_library" / "__init__.py"
    library.parent.mkdir()
    library.write_text("VALUE = 1")
    monkeypatch.syspath_prepend(tmp_path)
    with Sandbox(["a_library"], confined=confined, landlock_abi=1) as box, box.worker() as worker:
        assert not worker.run(f"open({str(library)!r}).read()", seconds=5).error
        worker.run(f"import os; os.open({str(library)!r}, os.O_RDONLY | os.O_TRUNC)", seconds=5)
    assert library.read_text() == ("VALUE = 1" if confined else "")


@pytest.mark.parametrize("mode", ["confined", "oldest Landlock"])
def test_scratch_is_usable_private_and_removed(sandboxes, mode):
    use = """
import os, tempfile, threading
os.makedirs("a/b"); open("a/b/c", "w").write("mine"); os.rename("a/b/c", "a/b/d")
with tempfile.NamedTemporaryFile() as file: file.write(b"x")
threading.Thread(target=print).start()
where = os.getcwd"""
    with sandboxes[mode].worker() as first, sandboxes[mode].worker() as second:
        assert not first.run(use, seconds=5).error
        scratch = Path(first.call("where", seconds=5).value)
        assert (scratch / "a/b/d").read_text() == "mine"
        assert second.run(f"open({str(scratch / 'a/b/d')!r})", seconds=5).error
    assert not scratch.exists()


def test_a_worker_inherits_no_other_descriptor(sandboxes):
    count = """
import os, stat
def kinds():
    for fd in range(3, 64):
        try: yield stat.filemode(os.fstat(fd).st_mode)[0]
        except OSError: pass
def opened(): return sorted(kinds())
"""
    with sandboxes["confined"].worker(), sandboxes["confined"].worker() as worker:
        worker.run(count, seconds=5)
        # Its own memory map, /dev/null, and its connection to the owner.
        assert worker.call("opened", seconds=5).value == ["-", "c", "s"]


def test_even_trusted_homework_leaves_nothing_running(sandboxes):
    start = "import subprocess\ndef start(): return subprocess.Popen(['sleep', '20']).pid"
    with sandboxes["trusted"].worker() as worker:
        worker.run(start, seconds=5)
        child = psutil.Process(worker.call("start", seconds=5).value)
    _, alive = psutil.wait_procs([child], timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_waiting_for_a_core_is_not_held_against_homework(sandboxes):
    spin = "import time\nend = time.process_time() + 0.3\nwhile time.process_time() < end: pass"
    core = {min(os.sched_getaffinity(0))}
    with sandboxes["confined"].worker() as worker, ExitStack() as stack:
        worker.run("from os import getpid", seconds=5)
        os.sched_setaffinity(worker.call("getpid", seconds=5).value, core)
        for _ in range(6):
            busy = stack.enter_context(
                subprocess.Popen([sys.executable, "-Sc", "sum(range(10**8))"])
            )
            stack.callback(busy.kill)
            os.sched_setaffinity(busy.pid, core)
        reply = worker.run(spin, seconds=0.5)
    assert (reply.limit, reply.error) == (None, None)


def test_ordinary_scikit_learn_code_runs():
    search = """
from sklearn.datasets import load_digits
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
def best(jobs):
    X, y = load_digits(return_X_y=True)
    model = KNeighborsClassifier(n_jobs=jobs)
    search = GridSearchCV(model, {"n_neighbors": [99, 1]}, n_jobs=jobs, error_score="raise")
    return search.fit(X[:300], y[:300]).best_params_
"""
    with Sandbox(["sklearn.model_selection"]) as sandbox, sandbox.worker() as worker:
        assert not worker.run(search, seconds=60).error
        for jobs in (-1, 2):
            assert worker.call("best", jobs, seconds=60).value == {"n_neighbors": 1}


def test_a_secret_among_the_libraries_is_cut_out(tmp_path):
    for folder in ("numpy", "nearbayes/content", "class/alice", "class_tools"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "shortcut").symlink_to(tmp_path / "nearbayes")
    allowed = readable_paths([tmp_path], [tmp_path / "class"])
    assert [path.name for path in allowed if path.is_relative_to(tmp_path)] == [
        "class_tools",
        "numpy",
    ]


def test_sqlite_works_in_the_workers_own_folder(sandboxes):
    source = "import sqlite3; sqlite3.connect('mine.db').executescript('CREATE TABLE t (x)')"
    with sandboxes["confined"].worker() as worker:
        assert worker.run(source, seconds=5).error is None


@pytest.mark.parametrize("mode", ["confined", "oldest Landlock"])
@pytest.mark.parametrize(
    "source",
    [
        "import mimetypes; assert mimetypes.MimeTypes().guess_type('a.xlsx')",
        "import os; os.mkdir('d'); open('a', 'w').write('x'); os.rename('a', 'd/a'); open('d/a')",
        "import sqlite3; db = sqlite3.connect('a.db')\n"
        "assert db.execute('pragma journal_mode=wal').fetchone() == ('wal',)\n"
        "db.execute('create table t(x)')",
    ],
)
def test_ordinary_uses_of_files_work(sandboxes, mode, source):
    with sandboxes[mode].worker() as worker:
        reply = worker.run(source, seconds=5)
    assert not (reply.error or reply.limit)


def test_a_reply_that_is_dribbled_is_not_waited_for(sandboxes, monkeypatch):
    monkeypatch.setattr("nearbayes.sandbox.watchdog._GRACE_SECONDS", 0.2)
    dribble = """import os, select
from nearbayes.sandbox.worker import server
os.write(server._outgoing, (10**5).to_bytes(4, "big"))
for _ in range(2000):
    os.write(server._outgoing, b"x")
    select.select([], [], [], 0.01)
"""
    with sandboxes["confined"].worker() as worker:
        assert worker.run(dribble, seconds=0.2).limit == "waiting"
