"""How long one command takes: from the shell, in a long campaign, and when a year passes."""

from measuring import costs, old_and_new, options, race, report

from bloodied import Campaign


def campaign_of(path, entries):
    with Campaign.new(path, "mortal-wounds", seed=1) as campaign:
        campaign.add_sample()
        with campaign.together():  # One transaction, or making it would take minutes.
            for number in range(entries):
                campaign.do("heal Bryn 9" if number % 2 else "damage Bryn 9 fire")
    return str(path)


def main(old, new, folder, rounds):
    for name, code in ("old", old), ("new", new):
        code.program("new", folder / name, "--system", "mortal-wounds", "--sample")
    new.program("new", folder / "fifth", "--system", "srd5", "--sample")
    long = campaign_of(folder / "long", 50_000)
    took = costs(
        rounds,
        bare=lambda: new.python("-c", "pass"),
        old=lambda: old.program("do", folder / "old", "heal Bryn 1"),
        new=lambda: new.program("do", folder / "new", "heal Bryn 1"),
        long=lambda: new.program("do", long, "heal Bryn 1"),
        healing=lambda: new.program("do", "--dry-run", folder / "fifth", "heal Bryn 1"),
        monster=lambda: new.program("do", "--dry-run", folder / "fifth", "add Lich"),
    )
    print({name: f"{1000 * each.seconds:.0f} ms, {1000 * each.cpu:.0f} ms of CPU" for name, each in took.items()})
    for name, target in ("old", None), ("new", 15):
        report(f"do, against a bare Python, {name}", took[name].seconds / took["bare"].seconds, target)
        report(f"The same in CPU time, {name}", took[name].cpu / took["bare"].cpu, target)
    report("do at 50,000 entries, against a new campaign", took["long"].seconds / took["new"].seconds, 1.2)
    report("add Lich, against healing in the same campaign", took["monster"].seconds / took["healing"].seconds)
    report("do at 50,000 entries, peak memory", took["long"].megabytes, 80, " MB")

    quiet = Campaign("mortal-wounds")
    quiet.add("Guard", con=12, spirit=10, hp=30, fast_healing=1, count=30)
    seconds = race(101, day=lambda: quiet.do("pass 1d"), year=lambda: quiet.do("pass 365d"))
    report("pass 365d against pass 1d, 30 quiet creatures", seconds["year"] / seconds["day"], 3)


if __name__ == "__main__":
    chosen = options(__doc__, rounds=31)
    with old_and_new() as versions:
        main(*versions, chosen.rounds)
