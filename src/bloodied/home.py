"""What bloodied keeps for this user outside any campaign: recent files and exports, links, the prompt's history."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path, user_state_path

RECENT = 12


def state_file(name: str) -> Path:
    return user_state_path("bloodied") / name


def campaigns_folder() -> Path:
    """Where the browser puts new campaigns."""
    return user_data_path("bloodied")


def recall(name: str) -> bytes:
    try:
        return state_file(name).read_bytes()
    except OSError:
        return b""


def keep(name: str, data: bytes) -> None:
    """Replaces the file whole. Only this user can read it."""
    path = state_file(name)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f"{name}.{os.getpid()}")
    with open(draft, "wb", opener=lambda file, flags: os.open(file, flags, 0o600)) as file:
        file.write(data)
    draft.replace(path)


def _note_of_export(path: Path) -> str:
    return f"export-{sha256(os.fsencode(path.resolve())).hexdigest()[:24]}"


def remember_export(path: Path, data: bytes) -> None:
    with suppress(OSError):
        keep(_note_of_export(path), sha256(data).digest())


def edited_since_export(path: Path, data: bytes) -> bool:
    return recall(_note_of_export(path)) not in (b"", sha256(data).digest())


def recent_campaigns() -> list[Path]:
    return [path for line in recall("recent").splitlines() if (path := Path(os.fsdecode(line))).is_file()]


def remember_campaign(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_campaigns()])
    with suppress(OSError):  # A convenience must never stop a game.
        keep("recent", b"\n".join(map(os.fsencode, list(paths)[:RECENT])))
