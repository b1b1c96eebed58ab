"""Start Python where it has no network, and sees nothing but its own libraries."""

import hashlib
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import uuid
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("numpy", "scipy", "matplotlib", "scikit-learn")
"""What a handout promises that a submission may import, beside this package."""
_SUPPORT = ("cloudpickle", "ftfy", "ipython", "ipywidgets", "tqdm")
_PACKAGE = Path(__file__).resolve().parents[1]
_SCRATCH_BYTES = 100_000_000
_WORK, _CODE = "/sandbox/work", "/sandbox/code"
_VARIABLES = {
    "HOME": _WORK,
    "TMPDIR": _WORK,
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "PYTHONUTF8": "1",
}


@dataclass(frozen=True)
class Bubblewrap:
    """The Python that is running now, in Linux namespaces of its own."""

    program: str

    def prepare(self) -> None:
        pass

    def start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        path = os.pathsep.join([_CODE, *_site_packages()])
        variables = _VARIABLES | {"PYTHONPATH": path, "PYTHONHOME": sys.base_prefix}
        command = [
            *(self.program, "--unshare-all", "--die-with-parent", "--new-session"),
            *("--cap-drop", "ALL", "--hostname", "sandbox"),
            *(word for p in _python() for word in ("--ro-bind-try", p, p)),
            *("--ro-bind", str(_PACKAGE), f"{_CODE}/lecture_code"),
            *("--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"),
            *("--size", str(_SCRATCH_BYTES), "--tmpfs", _WORK, "--chdir", _WORK),
            *("--remount-ro", "/", os.path.realpath(sys.executable), "-S", *arguments),
        ]
        # Bubblewrap's own variables can be read from inside, so it gets none of ours.
        return _start(command, variables)

    def stop(self, process: "subprocess.Popen[bytes]") -> None:
        process.kill()


@dataclass(frozen=True)
class Container:
    """Podman or Docker, with an image that has our versions of the libraries."""

    program: str
    megabytes: int

    @property
    def _recipe(self) -> str:
        pins = " ".join(f"{name}=={version(name)}" for name in LIBRARIES + _SUPPORT)
        return (
            f"FROM docker.io/library/python:{sysconfig.get_python_version()}-slim\n"
            f"RUN pip install --no-cache-dir {pins}\n"
        )

    @property
    def _image(self) -> str:
        return f"lecture-code:{hashlib.sha256(self._recipe.encode()).hexdigest()[:12]}"

    def prepare(self) -> None:
        if not self._run("images", "--quiet", self._image):
            print("Building the sandbox's image, once. This needs the network.")
            self._run("build", "--tag", self._image, "-", text=self._recipe)

    def start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        variables = _VARIABLES | {"PYTHONPATH": _CODE}
        command = [
            *(self.program, "run", f"--name=lecture-code-{uuid.uuid4()}", "--rm"),
            *("--interactive", "--network=none", "--read-only", "--user=65534"),
            *("--cap-drop=ALL", "--security-opt=no-new-privileges", "--pull=never"),
            *("--pids-limit=128", f"--memory={self.megabytes}m", "--log-driver=none"),
            f"--volume={_PACKAGE}:{_CODE}/lecture_code:ro",
            f"--tmpfs={_WORK}:size={_SCRATCH_BYTES},mode=1777",
            f"--workdir={_WORK}",
            *(f"--env={name}={value}" for name, value in variables.items()),
            *(self._image, "python", *arguments),
        ]
        return _start(command, None)

    def stop(self, process: "subprocess.Popen[bytes]") -> None:
        # The container belongs to the engine, and would outlive this client.
        assert isinstance(process.args, list)
        name = process.args[2].removeprefix("--name=")
        subprocess.run([self.program, "rm", "--force", name], capture_output=True)
        process.kill()

    def _run(self, *words: str, text: str = "") -> bytes:
        return subprocess.run(
            [self.program, *words], input=text.encode(), capture_output=True, check=True
        ).stdout.strip()


Sandbox = Bubblewrap | Container


def find(megabytes: int, private: list[Path]) -> Sandbox:
    """The first sandbox in which Python starts. It must not show the private paths."""
    for path in private:
        for shown in [*map(Path, _python()), _PACKAGE]:
            if path.resolve().is_relative_to(shown.resolve()):
                raise ValueError(
                    f"{path} is in {shown}, which submissions can read. Move it."
                )
    failures = ""
    for name in ("bwrap", "podman", "docker"):
        if not (program := shutil.which(name)):
            continue
        box = Bubblewrap(program) if name == "bwrap" else Container(program, megabytes)
        try:
            box.prepare()
            process = box.start("-c", "import matplotlib, lecture_code")
            said = process.communicate()[1]
        except subprocess.CalledProcessError as error:
            said = error.stderr
        else:
            if not process.returncode:
                return box
        failures += f"\n{name} failed: {said.decode(errors='replace').strip()[-500:]}"
    raise ValueError(
        "the students' code needs a sandbox, so nothing was marked. On Linux, install "
        "bubblewrap 0.7 or later, as in `sudo apt install bubblewrap`. Elsewhere, "
        f"install Podman or Docker, and start it.{failures}"
    )


def _site_packages() -> list[str]:
    known = {*site.getsitepackages(), site.getusersitepackages()}
    return [folder for folder in sys.path if folder in known]


def _python() -> list[str]:
    """Not the environment's whole folder, which may be a clone or hold one."""
    return [
        *("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/etc/ld.so.cache"),
        "/etc/alternatives",
        *(os.path.join(sys.base_prefix, lib) for lib in ("lib", sys.platlibdir)),
        *_site_packages(),
        os.path.realpath(sys.executable),
    ]


def _start(
    command: list[str], variables: dict[str, str] | None
) -> "subprocess.Popen[bytes]":
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, env=variables
    )
