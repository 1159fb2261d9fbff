"""The command that goes before a worker's, and confines it.

A submission arrives over the worker's pipe, so a sandbox needs to show only Python and the worker.
"""

import importlib.util
import itertools
import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from checker.course import PACKAGE, CourseError
from checker.runtime.child.accidents import Accident
from checker.runtime.child.code import Code
from checker.runtime.watchdog import Limits
from checker.runtime.worker import ENVIRONMENT, Worker, WorkerError

MAX_PROCESSES = 32  # Threads count too.
MAX_FILE_MB = 16
SCRATCH_MB = 64

WORKER_PARTS = ("__init__.py", "models", "runtime/__init__.py", "runtime/child")
SYSTEM = ("bin", "lib", "lib64", "usr/bin", "usr/lib", "usr/lib64", "usr/local/lib")
LINKER = ("etc/alternatives", "etc/ld.so.cache")
TOOLS = "/usr/bin:/bin"
CHOICES = """\
Submissions are other people's code, so nothing was run. Your choices:
  - On Linux, install bubblewrap 0.5 or later (`sudo apt install bubblewrap`). It needs user
    namespaces, which some containers forbid. So does Ubuntu 24.04, until you load the profile
    bwrap-userns-restrict from the package apparmor-profiles.
  - On Windows or macOS, grade in WSL 2 or a Linux virtual machine.
  - Let Gradescope run them: `kata gradescope`.
  - Pass --no-sandbox, on a machine that holds nothing of value. Submissions can then read and
    change all that you can, and use the network."""

_started = itertools.count()


@dataclass(frozen=True)
class Sandbox:
    """The default confines nothing."""

    jail: tuple[str, ...] = ()
    other_user: bool = False  # Root is exempt from limits, so it hands the worker to a spare user.

    def start(self, limits: Limits) -> Worker:
        return Worker(limits, self._wrapper(limits) if self.jail or self.other_user else ())

    def fault(self) -> str:
        """Why no worker can start here, if none can."""
        try:
            with self.start(Limits()) as worker:
                worker.load(Code(Path("exercises"), {"probe": b"import scipy"}), "probe")
        except (Accident, OSError, WorkerError) as error:
            return (str(error).splitlines() or ["it ended without a word"])[-1]
        return ""

    def _wrapper(self, limits: Limits) -> list[str]:
        settings = ENVIRONMENT | {"HOME": "/tmp", "LANG": "C.UTF-8", "PATH": TOOLS}
        if elsewhere := [str(path) for path in _libraries() if str(path) not in _sites()]:
            settings["PYTHONPATH"] = os.pathsep.join(elsewhere)
        # Cleared outside the jail, whose first process would otherwise show it in /proc.
        command = ["env", "-i", *(f"{key}={value}" for key, value in settings.items()), *self.jail]
        if not self.jail:
            command += [sys.executable, "-I", "-S", str(Path(__file__).with_name("offline.py"))]
        if self.other_user:
            # Processes are counted by user, so no two live workers may share one.
            user = 40_000 + (4 * os.getpid() + next(_started) % 4) % 20_000
            command += ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
            command += ["--no-new-privs", "--inh-caps=-all"]
        caps = {
            "nproc": MAX_PROCESSES,
            "fsize": MAX_FILE_MB << 20,
            "nofile": 256,
            "as": (limits.megabytes + 1024) << 20,  # Also holds shared memory in check.
        }
        return [*command, "prlimit", *(f"--{name}={cap}" for name, cap in caps.items())]


def bubblewrap(private: Iterable[Path] = ()) -> Sandbox:
    """A sandbox that is known to work. `private` stays hidden even if it is inside Python."""
    if sys.platform != "linux" or not (bwrap := shutil.which("bwrap")):
        raise CourseError(f"There is no sandbox here: bubblewrap was not found.\n{CHOICES}")
    _compile_libraries()
    options = subprocess.run([bwrap, "--help"], capture_output=True, check=False).stdout
    jail = (
        bwrap,
        *(f"--unshare-{space}" for space in ("pid", "net", "ipc", "uts", "cgroup-try")),
        *("--die-with-parent", "--cap-drop", "ALL"),
        *_file_system([*private, Path.home()], sized=b"--size" in options),
    )
    no_nesting = ["--disable-userns"] if b"--disable-userns" in options else []
    choices = [Sandbox((*jail, "--unshare-user", *no_nesting))]
    if os.geteuid() == 0:
        to_step_down = "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"
        choices.insert(0, Sandbox((*jail, *to_step_down), other_user=True))
    for sandbox in choices:
        if not (fault := sandbox.fault()):
            return sandbox
    raise CourseError(f"The sandbox does not work here: {fault}\n{CHOICES}")


def outside_the_worker() -> list[Path]:
    """The checker's files and folders that a submission has no need of."""
    needed = [PACKAGE / name for name in WORKER_PARTS]
    around = {path for part in needed for path in part.parent.iterdir()}
    return [path for path in around if not any(part.is_relative_to(path) for part in needed)]


def _compile_libraries() -> None:
    """Some installers leave that to the first import, which can't save its work in a sandbox."""
    for folder in _libraries():
        source = folder / "scipy" / "stats" / "__init__.py"
        compiled = Path(importlib.util.cache_from_source(str(source)))
        if os.access(source.parent, os.W_OK) and not compiled.exists():
            imports = "import checker.runtime.child.process, scipy.stats"
            subprocess.run([sys.executable, "-I", "-c", imports], capture_output=True, check=False)


def _file_system(private: Sequence[Path], sized: bool) -> Iterator[str]:
    """Python, the worker and a small scratch folder. Nothing that is written reaches the disk."""
    yield from ("--proc", "/proc", "--dev", "/dev")
    for scratch in ("/tmp", "/dev/shm"):
        if sized:
            yield from ("--size", str(SCRATCH_MB << 20))
        yield from ("--perms", "1777", "--tmpfs", scratch)

    program = Path(sys.executable).resolve()
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), program.parent.parent}
    wanted = {Path("/", name) for name in SYSTEM + LINKER} | {program, *_libraries()}
    wanted |= {prefix / name for prefix in prefixes for name in ("lib", "lib64", "pyvenv.cfg")}
    shown: list[Path] = []
    for path in sorted(filter(Path.exists, wanted)):
        if not any(map(path.is_relative_to, shown)):
            shown.append(path)
            yield from (*_way_to(path), "--ro-bind", str(path), str(path))
    if not any(map(Path(sys.executable).is_relative_to, shown)):
        yield from (*_way_to(Path(sys.executable)), "--symlink", str(program), sys.executable)

    # An installed checker holds the solutions, and may be seen by two paths: lib and lib64.
    copies = [copy for path in shown for copy in path.glob("python*/*-packages/checker")]
    secrets = {path.resolve() for path in [PACKAGE, *copies, *private] if path.exists()}
    covered: list[Path] = []
    for secret, path in itertools.product(sorted(secrets), shown):
        if secret.is_relative_to(path.resolve()):
            place = path / secret.relative_to(path.resolve())
            if not any(map(place.is_relative_to, covered)):
                covered.append(place)
                cover = ("--tmpfs",) if secret.is_dir() else ("--ro-bind", os.devnull)
                yield from (*cover, str(place))
    for part in (PACKAGE / name for name in WORKER_PARTS):
        yield from (*_way_to(part), "--ro-bind", str(part), str(part))
    for place in [*covered, Path("/dev"), Path("/")]:
        yield from ("--remount-ro", str(place))
    yield from ("--chdir", "/tmp")


def _way_to(path: Path) -> tuple[str, ...]:
    """Folders that bubblewrap makes unasked are closed to other users."""
    return "--dir", str(path.parent)


def _sites() -> list[str]:
    return [*site.getsitepackages(), sysconfig.get_path("stdlib")]


def _libraries() -> list[Path]:
    """The folders of installed packages, wherever NumPy and SciPy were put."""
    specs = [importlib.util.find_spec(name) for name in ("numpy", "scipy")]
    homes = [Path(spec.origin).parent.parent for spec in specs if spec and spec.origin]
    return sorted({*map(Path, _sites()), *homes})
