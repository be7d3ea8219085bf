"""Finding, naming, deleting and restoring campaigns, and what each key is told when another is open."""

import re
import shutil
import sqlite3
from base64 import b64encode
from contextlib import closing
from html import unescape
from pathlib import Path

import pytest
from served_tables import key_in

from bloodied import Campaign, home
from bloodied.campaign import collection, deleted
from bloodied.campaign.summary import summary_of
from bloodied.store import file as store_file

FORMATS = Path(__file__).parents[1] / "formats"
PAGE = {"Accept": "text/html"}


def switch(table, path, **body):
    """Does something that opens another campaign, and takes up its key."""
    reply = table.post(path, **body)
    assert reply.status_code == 200, reply.text
    table.gm = key_in(reply.json()["link"])
    return table.host.session


def names():
    return sorted(each.name for each in collection.summaries())


def put_in_folder(source, name):
    home.campaigns_folder().mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, home.campaigns_folder() / name))


def test_listing_touches_no_file_and_survives_any(table, tmp_path):
    old = [put_in_folder(each, f"old {each.name}") for each in FORMATS.glob("*.bloodied")]
    newer, locked, cut = (put_in_folder(table.path, f"{name}.bloodied") for name in ("newer", "locked", "cut"))
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version=99")
    cut.write_bytes(cut.read_bytes()[:5000])
    home.remember_campaign(tmp_path / "on a stick.bloodied")
    before = {each: (each.read_bytes(), each.stat().st_mtime_ns) for each in home.campaigns_folder().iterdir()}
    with closing(sqlite3.connect(locked, isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")
        page = table.get("/campaigns?all").text
    for said in "from a newer bloodied", "is locked", "damaged or cut short", "on a stick.bloodied any", "Cora, Dov":
        assert said in page
    assert len(old) > 3 and page.count('class="which"') == len(old) + 5 and page.count('<p class="harm">') == 4
    assert "bloodied restore" not in page
    assert {each: (each.read_bytes(), each.stat().st_mtime_ns) for each in home.campaigns_folder().iterdir()} == before


@pytest.mark.parametrize("name", ['<b>Tom\'s  "Keep"</b> & co.', "../../up", "CON", "👩‍👩‍👧 Søren / 龍", "?" * 80])
def test_a_name_is_kept_as_typed_and_never_becomes_a_path(table, name):
    campaign = switch(table, "/campaigns", system="negative-hp", name=name).campaign
    assert (campaign.name, campaign.path.parent, campaign.version) == (name, home.campaigns_folder().resolve(), 0)
    page = table.get("/settings").text
    assert "<b>Tom" not in page and name in unescape(re.search("<title>(.*)</title>", page)[1])
    assert re.fullmatch(
        r"attachment; filename\*?=[\w%.'-]+", table.get("/campaigns/file").headers["content-disposition"]
    )


def test_a_bad_name_is_refused_and_makes_no_file(table):
    for name in " ", "x" * 81, "two\nlines", "\0":
        for path in "/campaigns", "/campaigns/rename":
            assert "name" in table.post(path, system="srd5", name=name).json()["error"]
    assert (names(), table.host.session.campaign.name) == ([], "fight")


def test_the_list_has_one_sample_besides_those_that_are_named_and_none_that_was_played_in_is_erased(table):
    def sample():
        return switch(table, "/campaigns", system="negative-hp", sample="yes").campaign

    entries = sample().version
    table.do("add Mine hp=3 wis=9")
    backup = table.host.session.campaign.backup()
    table.post("/campaigns/rename", name="Ours")
    assert table.post("/backups/restore", backup=backup.name).status_code == 200  # It was a sample then.
    for name in "First", "Second", "Third":
        assert sample().version == entries
        table.do(f"add {name} hp=3 wis=9 player")
    assert names() == ["Negative HP sample", "Ours", "fight"]
    assert {"First", "Second"} <= {name for each in deleted.all_deleted() for name in each.summary.party}


def test_unplayed_samples_do_not_pile_up_but_one_whose_play_is_only_in_a_backup_stays(table):
    def sample():
        return switch(table, "/campaigns", system="negative-hp", sample="yes").campaign

    backup = sample().backup()
    table.do("add Mine hp=3 wis=9 player")
    assert table.post("/backups/restore", backup=backup.name).status_code == 200
    for _ in range(4):
        sample()
    kept = [Campaign.backups(each.summary.path) for each in deleted.all_deleted()]
    assert sorted(any("Mine" in summary_of(it).party for it in backups) for backups in kept) == [False, True]


def test_the_open_campaign_is_deleted_with_its_backups_and_comes_back_with_its_links(table):
    cora, id, backups = table.player("Cora"), collection.id_of(table.path), Campaign.backups(table.path)
    for other in str(table.path), "", "../" + table.path.name:
        assert table.post("/campaigns/delete", campaign=other).status_code == 400
    assert not switch(table, "/campaigns/delete", campaign=id).is_open
    assert backups and not list(table.path.parent.iterdir()) and not names()
    assert table.post("/campaigns/bring-back", campaign="..").status_code == 400
    table.post("/campaigns/bring-back", campaign=deleted.all_deleted()[0].folder.name)
    assert Campaign.backups(table.path) == backups and not list(deleted.folder().iterdir())
    switch(table, "/campaigns/open", campaign=id)
    assert table.facts("Cora", cora)["hp"] == 6


def test_bringing_back_overwrites_nothing(make_campaign):
    deleted.delete(path := make_campaign())
    path.write_text("another file")
    deleted.bring_back(deleted.all_deleted()[0].folder.name, collection.summaries())
    assert (path.read_text(), [each.party for each in collection.summaries()]) == ("another file", [("Cora", "Dov")])


def test_a_deletion_that_fails_half_way_leaves_the_campaign_whole_and_open(table, monkeypatch):
    move = shutil.move

    def all_but_backups(old, new):
        if old.suffix == ".backups":
            raise PermissionError(13, "Permission denied")
        move(old, new)

    monkeypatch.setattr(shutil, "move", all_but_backups)
    assert "was not deleted" in table.post("/campaigns/delete", campaign=collection.id_of(table.path)).text
    assert table.facts("Cora")["hp"] == 6 and not deleted.all_deleted()


def test_a_downloaded_file_can_be_uploaded_and_a_spoilt_one_leaves_nothing(table):
    def upload(data):
        return {"file": b64encode(data).decode(), "file_name": "Our game.bloodied"}

    data, cora = table.get("/campaigns/file").content, table.player("Cora")
    for spoilt in b"", b"name,hp", data[:-100], data.replace(b'"Goblin1"', b'"Goblin1 '):
        assert not re.search(
            r"partial|restore", error := table.post("/campaigns/upload", **upload(spoilt)).json()["error"]
        )
        assert "Our game" in error or "damaged" in error
    assert not list(home.campaigns_folder().iterdir())
    assert switch(table, "/campaigns/upload", **upload(data)).campaign.name == "Our game"
    assert table.facts("Dov")["hp"] == 26 and table.get("/api/table", cora).status_code == 401


def test_no_key_opens_another_campaign_and_a_stranger_learns_nothing(table, serve_here):
    keys, revoked = [table.gm, table.shared, table.player("Cora")], table.player("Dov")
    table.post("/api/keys/revoke", name="Dov")
    strangers = [table.get("/", key, headers=PAGE).text for key in ("wrong", None)]
    path = switch(table, "/campaigns", system="srd5", name="Secret plans").campaign.path
    for served in table, serve_here(path):  # It is so after a restart too.
        for key in keys:
            page = served.get("/", key, headers=PAGE)
            assert (page.status_code, served.get("/api/table", key).json()["code"]) == (401, "no-key")
            assert "comes back by itself" in page.text and not re.search("Secret|revoked|key=", page.text)
        assert [served.get("/", key, headers=PAGE).text for key in ("wrong", None, revoked)] == [
            *strangers,
            strangers[0],
        ]
    assert "revoked" in strangers[0] and "revoked" not in strangers[1]


def test_a_browser_whose_gm_link_was_revoked_does_not_follow(table):
    screen = table.client.get(f"/?key={table.gm}", headers=PAGE, follow_redirects=True).url
    switch(table, "/campaigns", system="srd5", name="Next")
    assert table.client.get(screen, headers=PAGE).status_code == 303
    assert table.client.post(screen.join("api/commands"), json={"text": "add Imp hp=1"}).status_code == 401
    table.host.session.revoke(["gm"])
    assert table.client.get(screen, headers=PAGE).status_code == 401


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"x" * 9000)])
def test_a_spoilt_file_gives_a_page_and_its_latest_backup_mends_it(table, spoil):
    cora = table.player("Cora")
    table.do("Dov 5")
    spoil(table.path)
    gms, players = (table.get("/", key, headers=PAGE).text for key in ("gm", cora))
    assert table.path.name in gms and "Restore a backup" in gms and "bloodied restore" not in gms
    assert "comes back by itself" in players and not re.search("fight|backup", players)
    assert table.get("/campaigns").status_code == 200
    for other in "../fight.bloodied", str(Campaign.backups(table.path)[0]):
        assert table.post("/backups/restore", backup=other).status_code == 400
    table.post("/backups/restore", backup=re.search(r"backup=([\w.-]+)", table.get("/backups").text)[1])
    assert table.facts("Dov")["hp"] == 21 and table.get("/", cora).status_code == 200


def test_a_locked_file_gives_a_page(make_campaign, serve_here, monkeypatch):
    monkeypatch.setattr(store_file, "PATIENCE", 0.01)
    table = serve_here(make_campaign())
    with closing(sqlite3.connect(table.path, isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")
        page = table.get("/history", headers=PAGE)
    assert page.status_code == 503 and "locked by another program" in page.text and "Open it again" in page.text
