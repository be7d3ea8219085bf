import pytest
from plug_ins import grit, site  # noqa: F401


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Keeps recent campaigns, links and history out of the real user's folders."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))


@pytest.fixture(autouse=True)
def tracebacks(monkeypatch):
    """The program's last resort must not pass for a refusal."""
    monkeypatch.setenv("BLOODIED_TRACEBACK", "1")
