"""This user's campaigns: those in the data folder, and those that have been opened from elsewhere."""

import os
import re
from collections.abc import Iterable
from contextlib import ExitStack
from hashlib import sha256
from itertools import chain, count
from pathlib import Path

from bloodied import home, limits
from bloodied.campaign.campaign import Campaign
from bloodied.campaign.file import NAME, SAMPLE, SAMPLE_ENTRIES, checked_name
from bloodied.campaign.summary import Summary, summary_of
from bloodied.engine.registry import AnySystem
from bloodied.errors import FileProblem, Invalid, NotThere, cannot_be_made, harmless
from bloodied.files import draft_of, write_new
from bloodied.store.backups import folder_of


def id_of(path: Path) -> str:
    """What a browser calls a file. It never sends a path."""
    return sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]


def paths() -> list[Path]:
    found = (each.resolve() for each in home.campaigns_folder().glob("[!.]*.bloodied") if os.path.isfile(each))  # noqa: PTH113
    return list(dict.fromkeys([*home.remembered_campaigns(), *found]))


def summaries(also: Path | None = None) -> list[Summary]:
    """The one that was played last comes first."""
    known = dict.fromkeys([*paths(), *([also.resolve()] if also else [])])
    return sorted(map(summary_of, known), key=lambda each: -each.played)


def path_with(id: str) -> Path:
    for path in paths():
        if id_of(path) == id:
            return path
    raise NotThere("That campaign is no longer in the list. Load the page again.")


def is_free(path: Path) -> bool:
    return not (os.path.lexists(path) or os.path.lexists(folder_of(path)))


def free_path(name: str) -> Path:
    """In the data folder. Only the name's letters and digits are used."""
    stem, folder = "-".join(re.findall(r"\w+", name))[:50] or "campaign", home.campaigns_folder()
    if re.fullmatch(r"(?i)con|prn|aux|nul|com\d|lpt\d", stem):  # Windows keeps these for devices.
        stem += "-campaign"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_be_made(folder, error) from None
    names = (f"{stem}{f'-{number}' if number > 1 else ''}.bloodied" for number in count(1))
    return next(filter(is_free, map(folder.resolve().joinpath, names)))


def _names_taken(others: Iterable[Summary]) -> set[str]:
    return {_as_read(each.name) for each in others}


def _as_read(name: str) -> str:
    """Capitals and spacing do too little to tell two names apart."""
    return " ".join(name.casefold().split())


def refuse_if_taken(name: str, others: Iterable[Summary]) -> None:
    if _as_read(name := checked_name(name)) in _names_taken(others):
        raise Invalid(f"Another campaign is called {name}. Choose a different name.")


def free_name(name: str, others: Iterable[Summary]) -> str:
    """The name, with a number after it if one of the others has it."""
    taken = _names_taken(others)
    numbered = (f"{name[: limits.NAME - len(str(number)) - 1]} {number}" for number in count(2))
    return next(each for each in chain([name], numbered) if _as_read(each) not in taken)


def new(name: str, system: AnySystem) -> Campaign:
    with ExitStack() as on_failure:
        campaign = on_failure.enter_context(Campaign.new(free_path(checked_name(name)), system.id))
        campaign.rename(name)
        on_failure.pop_all()
    return campaign


def new_sample(system: AnySystem, name: str = "") -> Campaign:
    """One that is given a name is a campaign like any other."""
    if not system.sample:
        raise Invalid(f"{system.title} has no sample fight.")
    staying = (each for each in summaries() if not (each.is_sample and each.system == system.id))
    title = name if name.strip() else free_name(f"{system.title} sample", staying)
    with ExitStack() as on_failure:
        campaign = on_failure.enter_context(new(title, system))
        if campaign.path and not name.strip():  # First, so that it is cleared away even if the rest fails.
            campaign.change_setting(SAMPLE, campaign.path.name)
        with campaign.together():
            campaign.add_sample()
            campaign.change_setting(SAMPLE_ENTRIES, str(campaign.version))
        on_failure.pop_all()
    return campaign


def copied_in(data: bytes, file_name: str, others: Iterable[Summary]) -> Campaign:
    """Checks all of a campaign file, and puts a copy in the data folder, under a name that no other has."""
    if len(data) > limits.UPLOAD_BYTES:
        raise Invalid(f"The file is too large: the limit is {limits.UPLOAD_BYTES:,} bytes.")
    file_name = harmless(file_name)[: limits.NAME]
    name = file_name.removesuffix(".bloodied").strip() or "Campaign"
    draft = draft_of(path := free_path(name))
    try:
        write_new(draft, data)
        Campaign.restore(path, draft)
    except FileProblem as problem:
        raise Invalid(problem.cause.replace(str(draft), file_name or "The file")) from None
    finally:
        draft.unlink(missing_ok=True)
    with ExitStack() as on_failure:
        campaign = on_failure.enter_context(Campaign.open(path))
        with campaign.together():
            campaign.change_setting(NAME, free_name(campaign.setting(NAME) or name, others))
            campaign.change_setting(SAMPLE, "")
        on_failure.pop_all()
    return campaign
