"""What a player might type in a chat, well meant or not. Their character is Cora."""

SLIPS = [
    "",
    " ",
    '"',
    "\0",
    "x" * 10_001,
    "=",
    "a=b",
    "?",
    ",",
    "+4",
    "-3",
    "1,",
    "roll",
    "choose",
    "damage",
    "heal me",
]
SLIPS += ["roll 99", "roll 3,4", "roll 10 10", "roll pass bonus=2", "damage 1d0", "heal 5 5", "log 0", "log x", "dmg 5"]
LOOKS = ["show", "show me", "show Ogre", "log", "log 2", "proposals", "party", "party gm", "help", "help damage"]
LOOKS += ["recap", "recap evening", "recap days", "recap all", "recap gm", "recap 1", "recap 3", "recap all gm"]
LOOKS += ["rules", "rules table", "rules DS-4", "rules MW-9", "rules MW-99", "rules mortal-wounds", "help add"]
LOOKS += ["help dispel", "help displ", "odds me", "odds fight", "encounters", "encounters Crypt", "approve 1"]
FORMS = ["{}", "{} 3", "{} +3", "damage {} 5", "heal {} 1", "roll {} 5", "choose {} x", "choose {}", "Cora,{} 3"]
FORMS += ["damage 3 half={}", "damage 3 {}", "show {}", "odds {}", "help {}", "rules {}", "recap {}", "dispel {} x"]
GUESSES = [form.format(name) for form in FORMS for name in ("Lurker", "Lurkr", "L", "Zzz", "foes", "Orc")]
COMMANDS = [
    "undo",
    "next",
    "strike 2",
    "set Cora hp=9",
    "Cora 14",
    "14",
    "roll 12",
    "roll total=11",
    "roll 12",
    "heal 4",
]

LINES = [*SLIPS, *LOOKS, *GUESSES, *COMMANDS, *LOOKS]
