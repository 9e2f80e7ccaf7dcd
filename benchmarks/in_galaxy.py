"""The main job in a throwaway Galaxy, which `scripts/galaxy-test` has installed."""

import json
import subprocess
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from typing import Any

ROOT, PORT = Path(__file__).parents[1], 8089


def _call(path: str, body: Any = None, key: str = "test-only-key") -> Any:
    request = urllib.request.Request(
        f"http://127.0.0.1:{PORT}/api/{path}",
        None if body is None else json.dumps(body).encode(),
        {"x-api-key": key, "Content-Type": "application/json"},
    )
    return json.load(urllib.request.urlopen(request))


def seconds_in_galaxy(genome: Path) -> float:
    """From the request to green datasets, on a built-in genome, in one slot."""
    with tempfile.TemporaryDirectory() as run:
        tools = Path(run, "tools")
        subprocess.run([ROOT / "scripts/galaxy-assemble", tools], check=True)
        (tools / "test-data/all_fasta.loc").write_text(f"timed\ttimed\ttimed\t{genome}\n")
        serve = [ROOT / "scripts/galaxy-serve", ROOT / "build/galaxy", tools, run, str(PORT)]
        with subprocess.Popen(serve, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT) as server:
            try:
                key = _new_user()
                return min(_job(key) for _ in range(2))
            finally:
                server.terminate()


def _new_user() -> str:
    for _ in range(180):
        with suppress(OSError):
            _call("version")
            break
        time.sleep(1)
    user = _call("users", {"username": "timer", "email": "t@example.org", "password": "test-only"})
    return _call(f"users/{user['id']}/api_key", {})


def _job(key: str) -> float:
    inputs = {"reference|source": "all_fasta", "reference|genome": "timed"}
    history, started = _call("histories", {}, key)["id"], time.perf_counter()
    (job,) = _call("tools", {"tool_id": "g4annot", "history_id": history, "inputs": inputs}, key)[
        "jobs"
    ]
    for _ in range(1200):
        if (state := _call(f"jobs/{job['id']}", None, key)["state"]) in ("ok", "error"):
            break
        time.sleep(0.5)
    if state != "ok":
        raise SystemExit(f"the job in Galaxy ended as {state}")
    return time.perf_counter() - started
