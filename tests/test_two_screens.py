"""An answer is for one question, and a yes for one preview, whatever another screen does meanwhile."""

import pytest
from playing import call, played

from bloodied import Campaign, Refused, solve_script
from bloodied.cli import import_commands, prompt

TWO_SAVES = "add Cora hp=9 player", "add Dov hp=9 player", "Cora 9", "turn Cora", "turn Cora"


@pytest.fixture
def path(tmp_path):
    return played("srd5", *TWO_SAVES).backup(tmp_path / "game")


@pytest.fixture
def campaign(path):
    with Campaign.open(path) as campaign:
        yield campaign


@pytest.fixture
def at_the_prompt(campaign, monkeypatch):
    """Types each line that is text. Any other is called, as what another screen does in between."""

    def type_in(*lines):
        def typed():
            for line in lines:
                if isinstance(line, str):
                    yield line
                else:
                    line()
            yield "quit"

        monkeypatch.setattr(prompt, "reader", lambda _: typed().__next__)
        prompt.play(campaign)

    return type_in


def test_the_second_answer_to_one_question_is_refused(campaign, path):
    question = campaign["Cora"].question.id
    campaign.roll("Cora", 12, question=question)
    with pytest.raises(Refused, match="no longer open"):
        campaign.roll("Cora", 12, question=question)
    assert "no longer open" in call("do", path, "roll Cora 12", "--question", question).stderr
    assert campaign["Cora"]["successes"] == 1


def test_questions_that_are_alike_in_every_way_are_told_apart():
    campaign = played("srd5", "add Cora hp=9 player", "Cora 9", "aid Cora", "aid Cora")
    first = campaign["Cora"].question
    campaign.roll("Cora", 2)
    assert str(campaign["Cora"].question) == str(first) and campaign["Cora"].question.id != first.id


def test_a_question_keeps_its_id_while_others_play_on(campaign):
    question = campaign["Cora"].question.id
    played("", "Dov 2", "heal Cora 1", "set Cora note=hm", "roll Cora 3", "undo", campaign=campaign)
    campaign.roll("Cora", 12, question=question)


@pytest.mark.parametrize("answer", ["roll Cora 12", "12"])
def test_the_prompt_answers_the_question_that_it_showed(campaign, path, at_the_prompt, capsys, answer):
    at_the_prompt(lambda: call("do", path, "roll Cora 12"), answer)
    assert campaign["Cora"]["successes"] == 1 and "no longer open" in capsys.readouterr().err
    at_the_prompt(lambda: call("do", path, "Dov 1"), answer)
    assert campaign["Cora"]["successes"] == 2


def test_nor_is_a_number_for_a_roll_that_it_still_shows_taken_for_a_hit(campaign, path, at_the_prompt):
    at_the_prompt(lambda: call("do", path, "roll Cora 20"), "Cora 14")
    assert campaign["Cora"]["hp"] == 1


def test_the_prompt_undoes_only_what_it_has_shown(campaign, path, at_the_prompt):
    at_the_prompt("Dov 2", lambda: call("do", path, "roll Cora 12"), "undo")
    assert (campaign["Dov"]["hp"], campaign["Cora"]["successes"]) == (7, 1)
    at_the_prompt("undo")
    assert (campaign["Dov"]["hp"], campaign["Cora"]["successes"]) == (7, 0)


def test_a_yes_to_strike_last_never_strikes_a_later_entry(campaign, path, at_the_prompt, monkeypatch, capsys):
    def agree_once(_):
        first = campaign["Dov"]["hp"] == 7
        if first:
            call("do", path, "Dov 3")
        return first

    monkeypatch.setattr(prompt, "confirm", agree_once)
    monkeypatch.setattr(prompt.sys.stdin, "isatty", lambda: True)
    at_the_prompt("Dov 2", "strike last")
    assert campaign["Dov"]["hp"] == 4
    assert "Entry 7 (Damage Dov: 3) is struck" in capsys.readouterr().out


def test_a_previews_text_names_its_entry(campaign):
    assert campaign.strike("last", dry_run=True).text == "strike 5"


def test_a_yes_to_house_rules_never_applies_what_was_not_shown(campaign, path, monkeypatch):
    (rules := path.with_name("rules.toml")).write_text("round-seconds = 10")
    answers = iter([lambda: campaign.do("option negative-hp.daily-healing=2"), lambda: False])
    monkeypatch.setattr(import_commands, "_agreed", lambda *_: next(answers)())
    result = call("house-rules", "apply", path, rules, "--replace")
    assert "daily-healing: 2 → 0" in result.stdout and "Applied" not in result.stdout
    assert campaign.table().options["negative-hp"].daily_healing == 2


def table_for(kind):
    return f"wound-table.{kind} = {[f'{kind} {face}' for face in range(1, 11)]}\n"


def test_a_table_joins_those_in_force():
    campaign = played("death-saves", "add Cora hp=90 wound-threshold=5")
    campaign.apply_house_rules(table_for("slashing") + "size-hp.medium = 10")
    campaign.apply_house_rules(table_for("cold") + "size-hp.large = 14")
    played("", "Cora 5 slashing + 5 cold rolls=2,3", "add Ann size=medium", "add Bo size=large", campaign=campaign)
    assert campaign["Cora"].view.lasting == ("Wound: slashing 2: slashing 2", "Wound: cold 3: cold 3")
    odds = campaign.solve("add Cy size=medium\nchance-of Cy hp=10", house_rules="size-hp.small = 6")
    assert odds.answers[0].chance.fraction == 1
    campaign.apply_house_rules(table_for("cold"), replace=True)
    assert list(dict(campaign.table().options["death-saves"].wound_table)) == ["cold"]


def test_so_does_a_body_and_one_from_another_section_of_the_same_file():
    rules = 'bodies.orb = ["core:100:head"]\n[body-parts]\nbodies.rod = ["tip:100:head"]'
    script = "system body-parts\nadd A hp=5 body=orb\nadd B hp=5 body=rod\nchance-of A core=5"
    assert solve_script(script, house_rules=rules).answers[0].chance.fraction == 1
