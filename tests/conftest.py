import json
import subprocess
import sys
from pathlib import Path

import pytest

import gogi

EXAMPLE = Path(gogi.__file__).parent / "example"


@pytest.fixture(scope="session", autouse=True)
def _own_cache(request):
    """Keep the tests out of the user's cache, and keep what they compile for the next run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GOGI_CACHE", str(request.config.cache.mkdir("gogi")))
        yield


@pytest.fixture(scope="session")
def example():
    """Return the arguments of `gogi.train` for the example in a language."""

    def arguments(language):
        folder = EXAMPLE / language
        return {
            "dictionary": folder / "senses.csv",
            "labels": folder / "labels.csv",
            "corpus": folder / "corpus",
        }

    return arguments


@pytest.fixture(scope="session")
def japanese(example):
    return gogi.train(**example("ja"), encoder="none")


@pytest.fixture(scope="session")
def japanese_model(japanese, tmp_path_factory):
    folder = tmp_path_factory.mktemp("japanese") / "model"
    japanese.save(folder)
    return folder


@pytest.fixture(scope="session")
def run_gogi():
    """Run the command line in a process of its own. The result's `rows` are its JSON lines."""

    def run(*arguments, stdin="", cwd=None):
        command = [sys.executable, "-m", "gogi", *map(str, arguments)]
        result = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=cwd)
        result.rows = [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]
        return result

    return run
