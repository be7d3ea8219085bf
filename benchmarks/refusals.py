"""Past each limit, how long does the program take to refuse, with 500 MB of address space? Times are CPU times."""

import io
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from measuring import PROGRAM, compile_as_an_install_does, report

from bloodied import Campaign, limits

MEMORY = 500_000_000
TROLL = "add Troll con=10 spirit=10 hp=400 regeneration=5"
BLEEDING = "effect all Cut continuous=1d4"
START = f"system mortal-wounds\n{TROLL}\n"
ASK = "chance-of Troll dead=yes\n"


def bomb():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("xl/workbook.xml", "w") as member:
        for _ in range(limits.UNPACKED_BYTES // 10**6 + 1):
            member.write(bytes(10**6))
    return packed.getvalue()


def cases(folder):
    def file(content):
        path = folder / f"file-{len(list(folder.iterdir()))}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def campaign(name, *commands):
        with Campaign.new(folder / name, "mortal-wounds", seed=1) as made:
            for command in commands:
                made.do(command)
        return folder / name

    one, thirty = campaign("one", TROLL, BLEEDING), campaign("thirty", f"{TROLL} count=30", BLEEDING)
    for what, command in {
        "dice": f"damage Troll {limits.DICE + 1}d6",
        "sides": f"damage Troll d{limits.SIDES + 1}",
        "an amount": f"damage Troll {limits.NUMBER + 1}",
        "a duration": f"pass {limits.DAYS + 1}d",
        "count": f"add Imp hp=3 count={limits.COUNT + 1}",
        "targets": f"damage Troll1-{limits.COUNT + 1} 3",
        "a name": f"add {'a' * (limits.NAME + 1)} hp=3",
        "a note": f"set Troll note={'a' * (limits.TEXT + 1)}",
        "parts": "damage Troll 1" + " + 1" * limits.LIST,
        "a command": "a" * (limits.COMMAND + 1),
    }.items():
        yield what, "do", one, command
    for command in "pass 365d", "days 365":
        yield f"{command}, one bleeding for ever", "do", one, command
        yield f"{command}, thirty bleeding for ever", "do", thirty, command
    yield "days of routine", "do", thirty, f"days {limits.CREATURE_DAYS // 30 + 1}"
    crowd = "".join(f"add {'abcdefghijklmnopqrstu'[at]} hp=3 minion count=1000\n" for at in range(21))
    yield "creatures", "run", file("system mortal-wounds\n" + crowd)
    yield "a script's size", "run", file("#" * (limits.SCRIPT_BYTES + 1))
    yield "nesting", "run", file("repeat 1\n" * (limits.NESTING + 1))
    yield "repeats", "run", file(START + "repeat 1000\nrepeat 1000\nnext\nend\nend\n")
    yield "a script's commands", "run", file("next\n" * (limits.SCRIPT_COMMANDS + 1))
    endless = file(f"{START}while Troll dead=no\nheal Troll 1\nend\n{ASK}")
    yield "an endless while", "run", endless
    yield "an endless while, in odds", "odds", endless
    yield (
        "an endless while round a repeat",
        "run",
        file(START + "while Troll dead=no\nrepeat 90000\nheal Troll 1\nend\nend"),
    )
    daily = f"{START}{BLEEDING}\nwhile Troll dead=no\npass 1h\nend"
    yield "an endless while round busy hours", "run", file(daily), "--json"
    yield "a dotted key", "run", file(START), "--house-rules", file("a." * 400_000 + "a = 1")
    yield "a roster's values", "import", one, file(("ab," * 299 + "ab\n") * 20_000)
    yield "a roster's blank lines", "import", one, file("\n" * limits.UPLOAD_BYTES)
    yield "cases", "odds", file(START + ASK), "--vary", "Troll.hp=1..999999999"
    yield "budget", "odds", file(START + ASK), "--budget", limits.BUDGET + 1
    yield "samples", "odds", file(START + ASK), "--samples", limits.SAMPLES + 1
    yield "house rules", "run", file(START), "--house-rules", file("#" * (limits.SCRIPT_BYTES + 1))
    yield "a roster's size", "import", one, file(b"a" * (limits.UPLOAD_BYTES + 1))
    yield "a roster's rows", "import", one, file("name,hp\n" + "Imp,3\n" * 1_000_000)
    yield "a roster's rows, in JSON", "import", one, file("[" + "{}," * 6_000_000 + "{}]")
    yield "a roster's columns", "import", one, file("name,hp" + ",ab" * 6_000_000 + "\nImp,3\n")
    yield "a zip bomb", "import", one, file(bomb())


def refusal(*arguments):
    """Returns the message, or None if there was no clean refusal, and the CPU seconds."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (4, 4))

    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, *map(str, arguments)], text=True, preexec_fn=cap, **pipes) as child:
        message = child.stderr.read().strip()
        _, status, usage = os.wait4(child.pid, 0)
    return message if os.waitstatus_to_exitcode(status) == 2 else None, usage.ru_utime + usage.ru_stime


def main():
    compile_as_an_install_does()
    times = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_STATE_HOME=folder, XDG_DATA_HOME=folder, BLOODIED_TRACEBACK="1")
        for what, *arguments in cases(Path(folder)):
            message, seconds = refusal(*arguments)
            print(f"{seconds:5.2f} s  {what}: {message[-90:] if message else 'NOT REFUSED'}", flush=True)
            times.append(seconds if message else float("inf"))
    report(f"The slowest of {len(times)} refusals", max(times), 1, " s")
    sys.exit(max(times) > 1)


if __name__ == "__main__":
    main()
