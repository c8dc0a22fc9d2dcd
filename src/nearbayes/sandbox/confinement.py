"""Landlock for files and seccomp for everything else. Both are allow-lists; neither needs root."""

import ctypes
import errno
import mimetypes
import os
import shutil
import site
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from nearbayes.locale import tr
from nearbayes.text import UserError

if TYPE_CHECKING:
    from py_landlock import AccessFs, RulesetFd
    from pyseccomp import SyscallFilter

_SYSTEM_PATHS = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/usr/share/zoneinfo",
    "/etc/ld.so.cache",
    *mimetypes.knownfiles,
    "/dev/urandom",
    "/sys/devices/system/cpu",  # joblib counts cores here and in the three files below
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
)

# Calls that reach only the process's own memory and descriptors, or paths that Landlock guards.
_HARMLESS_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise mbind futex rseq set_robust_list membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack setitimer getitimer alarm pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 restart_syscall sched_yield sched_getaffinity getcpu
    epoll_create1 epoll_ctl epoll_wait epoll_pwait getsockname recvfrom
    getpid getppid gettid getuid geteuid getgid getegid getrandom getrlimit uname sysinfo
    exit exit_group
""".split()  # noqa: SIM905
_OWN_MAPS = "/proc/self/maps"
_CLONE_THREAD = 0x10000
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, _INSTRUCTION_BYTES = 22, 2, 8


def why_unconfinable() -> str | None:
    """Why this machine cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return "it needs Linux"
    try:
        import py_landlock
        import pyseccomp

        py_landlock.get_abi_version()
        if pyseccomp.get_api() < 2:
            return "the kernel lacks seccomp"
    except Exception as error:  # the bindings raise their own classes, some while being imported
        return f"it needs Landlock (Linux 5.13 or later) and libseccomp: {error}"
    return None


def require_confinement(trust: bool) -> bool:
    """Whether to confine other people's code. Without `trust`, refuse to go on unconfined."""
    if not trust and (reason := why_unconfinable()):
        raise UserError(
            tr(
                "Homework cannot be confined on this machine ({reason}), so it could read or "
                "change your files. Grade on Linux, or pass --trust if you trust every submission."
            ).format(reason=reason)
        )
    return not trust


def library_roots(libraries: Iterable[Path]) -> list[Path]:
    """Where Python, its packages and the system's libraries are."""
    python = (sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", *site.getsitepackages())
    paths = (*map(Path, (*python, *_SYSTEM_PATHS)), *libraries)
    return sorted({path.resolve() for path in paths if path.exists()})


def readable_paths(roots: list[Path], hidden: Iterable[Path]) -> list[Path]:
    """The roots, less whatever is `hidden` among them."""
    # Any copy of this package may hold solutions, also one in an environment that is not in use.
    patterns = ("nearbayes*", "*-packages/nearbayes*", "python3*/*-packages/nearbayes*")
    copies = [copy for root in roots for pattern in patterns for copy in root.glob(pattern)]
    secrets = {path.resolve() for path in (*hidden, *copies)}
    holders = {folder for secret in secrets for folder in secret.parents}
    return [path for root in roots for path in _without(root, secrets, holders)]


def _without(path: Path, secrets: set[Path], holders: set[Path]) -> Iterator[Path]:
    """Landlock cannot exclude, so a folder that holds a secret is replaced by its other entries."""
    if path in secrets:
        return
    if path not in holders:
        yield path
        return
    for entry in sorted(path.iterdir()):
        if not entry.is_symlink():  # its target is either allowed in its own right, or must not be
            yield from _without(entry, secrets, holders)


class Confinement:
    """Two Landlock layers, of which a worker gets what both allow.

    The first has a rule for every readable path and is built once, in the fork server. The second
    is short, is built by each worker, and narrows /proc and the scratch folder to the worker's own.
    """

    def __init__(
        self, roots: list[Path], hidden: Iterable[Path], scratch: str, abi: int | None = None
    ) -> None:
        from py_landlock import AccessFs, get_abi_version
        from py_landlock.abi import ABIVersion, get_supported_fs

        self._handled = get_supported_fs(ABIVersion(abi) if abi else get_abi_version())
        read, write, listing = AccessFs.READ_FILE, AccessFs.WRITE_FILE, AccessFs.READ_DIR
        own = read | write | listing | AccessFs.TRUNCATE | AccessFs.REFER | AccessFs.MAKE_REG
        own |= AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
        self._in_scratch = own & self._handled

        def rules(readable: Iterable[Path]) -> dict[str, AccessFs]:
            # Imports list even a root that was split. That shows file names, and no contents.
            listed = {str(root): listing for root in roots if root.is_dir()}
            opened = {str(path): read | listing if path.is_dir() else read for path in readable}
            return listed | opened | {os.devnull: read | write}

        self._shared = self._ruleset(
            rules([*readable_paths(roots, hidden), Path("/proc")]), scratch
        )
        self._worker_rules = rules([*roots, Path(_OWN_MAPS)])
        self._filter = _CompiledFilter.of(_system_call_filter())
        _spare_file_functions()

    def apply(self, scratch: str) -> None:
        """Confine this process for good. It must have a single thread."""
        from py_landlock import restrict_self
        from py_landlock.prctl import set_no_new_privs

        # scikit-learn finds its BLAS library there. The descriptor stays open, because procfs
        # would otherwise make the file anew, without our rule.
        os.open(_OWN_MAPS, os.O_PATH)
        set_no_new_privs()
        for ruleset in (self._ruleset(self._worker_rules, scratch), self._shared):
            restrict_self(ruleset, None)
            os.close(ruleset)
        self._filter.load()

    def _ruleset(self, rules: dict[str, "AccessFs"], scratch: str) -> "RulesetFd":
        from py_landlock import PathBeneathAttr, RulesetAttr, add_rule, create_ruleset

        ruleset = create_ruleset(RulesetAttr(handled_access_fs=self._handled))
        for path, access in (rules | {scratch: self._in_scratch}).items():
            descriptor = os.open(path, os.O_PATH)
            add_rule(ruleset, PathBeneathAttr(access, descriptor))
            os.close(descriptor)
        return ruleset


def _spare_file_functions() -> None:
    """Let files be copied and moved within the folder, although part of that is refused."""
    # No file's mode or times can be set, which `shutil.copy` does in passing.
    vars(shutil).update(dict.fromkeys(["copymode", "copystat"], lambda *args, **kwargs: None))

    def or_by_copying(rename: Callable[..., None]) -> Callable[..., None]:
        def move(src: str, dst: str, **options: int | None) -> None:
            try:
                rename(src, dst, **options)
            except OSError as error:
                if error.errno != errno.EXDEV:  # Landlock ABI 1 moves nothing between folders
                    raise
                is_folder = Path(src).is_dir()
                (shutil.copytree if is_folder else shutil.copyfile)(src, dst)
                (shutil.rmtree if is_folder else os.unlink)(src)

        return move

    vars(os).update(rename=or_by_copying(os.rename), replace=or_by_copying(os.replace))


class _CompiledFilter(ctypes.Structure):
    """The kernel's `sock_fprog`. libseccomp's own `load` would compile it again in each worker."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))

    @classmethod
    def of(cls, rules: "SyscallFilter") -> Self:
        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            program = file.read()
        return cls(len(program) // _INSTRUCTION_BYTES, program)

    def load(self) -> None:
        if prctl()(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(self)):
            raise OSError(ctypes.get_errno(), "the seccomp filter was refused")


@cache
def prctl() -> Callable[..., int]:
    """Return the C library's `prctl`, which only Linux has."""
    return ctypes.CDLL(None, use_errno=True).prctl


def _system_call_filter() -> "SyscallFilter":
    import fcntl
    import socket
    import termios

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, Attr, SyscallFilter

    allowed = SyscallFilter(ERRNO(errno.EPERM))
    allowed.set_attr(Attr.CTL_OPTIMIZE, 2)  # a tree of rules loads faster than a list
    for name in _HARMLESS_CALLS:
        allowed.add_rule(ALLOW, name)
    # Before Landlock ABI 3, O_TRUNC empties a file that may only be read.
    for name, flags in (("open", 1), ("openat", 2)):
        allowed.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allowed.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # Threads, but no processes. A filter cannot see clone3's flags; ENOSYS makes libc use clone.
    allowed.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    allowed.add_rule(ERRNO(errno.ENOSYS), "clone3")
    allowed.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # read its own limits
    # Not F_SETOWN, which sends signals, nor locks and leases, which block others.
    for command in (
        fcntl.F_GETFD,
        fcntl.F_SETFD,
        fcntl.F_GETFL,
        fcntl.F_DUPFD_CLOEXEC,
        fcntl.F_GETLK,
    ):
        allowed.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    # SQLite refuses a file that it cannot lock. This reports success, and locks nothing.
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        allowed.add_rule(ERRNO(0), "fcntl", Arg(1, EQ, command))
    allowed.add_rule(ERRNO(0), "flock")
    for command in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allowed.add_rule(ALLOW, "ioctl", Arg(1, EQ, command))
    # asyncio wakes itself through a pair of stream sockets, which reach only each other.
    stream = Arg(1, EQ, socket.SOCK_STREAM | socket.SOCK_CLOEXEC)
    allowed.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    allowed.add_rule(ALLOW, "sendto", Arg(3, EQ, 0), Arg(4, EQ, 0))  # no flags, and no address
    return allowed
