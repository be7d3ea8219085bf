"""What bloodied keeps for this user outside any campaign: recent files and exports, links, the prompt's history."""

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path, user_state_path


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


def remembered_campaigns() -> list[Path]:
    """All that have been opened, the latest first. One that is missing may be on a drive that is not plugged in."""
    return [Path(os.fsdecode(line)) for line in recall("recent").splitlines() if line]


def recent_campaigns() -> list[Path]:
    return list(filter(os.path.isfile, remembered_campaigns()))


def _remember(paths: Iterable[Path]) -> None:
    lines = dict.fromkeys(map(os.fsencode, paths))
    with suppress(OSError):  # A convenience must never stop a game.
        keep("recent", b"\n".join(line for line in lines if line.splitlines() == [line]))


def remember_campaign(path: Path) -> None:
    _remember([path.resolve(), *remembered_campaigns()])


def list_campaign(path: Path) -> None:
    """Remembers one without making it the latest."""
    _remember([*remembered_campaigns(), path.resolve()])


def forget_campaign(path: Path) -> None:
    _remember(each for each in remembered_campaigns() if each != path)
