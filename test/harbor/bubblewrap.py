"""A Harbor environment that needs no Docker: it follows a task's Dockerfile under bubblewrap.

This machine's programs stand in for the images that FROM and COPY --from name.
"""

import asyncio
import json
import os
import shlex
import shutil
import tempfile
from pathlib import Path
from string import Template

from harbor.environments.base import BaseEnvironment, ExecResult

OWN_FOLDERS = ["/testbed", "/tests", "/solution", "/logs", "/tmp", "/opt/verifier"]
BURNISH = Path(__file__).parents[2]
# The rest of the machine is read-only.
CACHES = {name: f"/tmp/{name}" for name in ["XDG_CACHE_HOME", "npm_config_cache", "UV_CACHE_DIR", "GOPATH"]}


class Bubblewrap(BaseEnvironment):
    root: Path
    variables: dict[str, str]

    @staticmethod
    def type() -> str:
        return "bubblewrap"

    def _validate_definition(self) -> None:
        if not (self.environment_dir / "Dockerfile").is_file():
            raise FileNotFoundError("The task has no Dockerfile.")

    async def start(self, force_build: bool) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="container-"))
        self.variables = {**os.environ, **CACHES, "TMPDIR": "/tmp"}
        for folder in [*OWN_FOLDERS, "/logs/agent", "/logs/verifier", "/logs/artifacts"]:
            self.outside(folder).mkdir(parents=True, exist_ok=True)
        for line in (self.environment_dir / "Dockerfile").read_text().splitlines():
            if line and not line.startswith("#"):
                await self.follow(*line.split(" ", 1))

    async def follow(self, instruction: str, rest: str) -> None:
        match instruction, shlex.split(rest):
            case ("FROM", [_]) | ("WORKDIR", ["/testbed"]):
                pass
            case "COPY", [_, "/usr/local/bin/node", target]:
                self.outside(target).symlink_to(os.path.realpath(shutil.which("node") or "node"))
            case "COPY", [image, _, _] if image.startswith("--from="):
                pass
            case "COPY", [source, target]:
                await self.upload_dir(self.environment_dir / source, target)
            case "ENV", assignments:
                for name, _, value in (assignment.partition("=") for assignment in assignments):
                    self.variables[name] = Template(value).safe_substitute(self.variables)
            case "RUN", ["npm", "install", "--global", *_] | ["python3", "-m", "pip", "install", *_]:
                pass  # These add to the image's own programs.
            case "RUN", _:
                result = await self.exec(shlex.join(json.loads(rest) if rest.startswith("[") else ["sh", "-c", rest]))
                if result.return_code != 0:
                    raise RuntimeError(f"RUN {rest} failed: {result.stdout}")
            case _:
                raise ValueError(f"Cannot follow {instruction} {rest}")

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        shown = [str(entry) for top in ["/", "/opt"] for entry in Path(top).glob("*") if entry.exists()]
        options = ["--unshare-pid", "--die-with-parent", "--dev", "/dev", "--proc", "/proc"]
        for entry in shown:
            if entry not in [*OWN_FOLDERS, "/dev", "/proc", "/opt"]:
                options += ["--ro-bind", entry, entry]
        for folder in OWN_FOLDERS:
            options += ["--bind", str(self.outside(folder)), folder]
        # A verifier that needed Burnish or its packages would fail.
        options += ["--tmpfs", str(BURNISH), "--chdir", cwd or "/testbed"]

        process = await asyncio.create_subprocess_exec(
            *["bwrap", *options, "bash", "-c", command],
            env={**self.variables, **(self._merge_env(env) or {})},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        output, _ = await process.communicate()
        return ExecResult(stdout=output.decode(errors="replace"), return_code=await process.wait())

    async def stop(self, delete: bool) -> None:
        shutil.rmtree(self.root, ignore_errors=True)

    def outside(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        shutil.copy(source_path, self.outside(target_path))

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        shutil.copytree(source_dir, self.outside(target_dir), dirs_exist_ok=True)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        shutil.copy(self.outside(source_path), target_path)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        shutil.copytree(self.outside(source_dir), target_dir, dirs_exist_ok=True)
