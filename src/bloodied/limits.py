"""How large input may be. Each is far above real use, and docs/limits.md states them."""

DICE = 200
SIDES = 1_000
NUMBER = 1_000_000
DAYS = 36_500
COUNT = 1_000
CREATURES = 20_000
NAME = 80
TEXT = 2_000
LIST = 100
COMMAND = 10_000
TIMES = 20
ATTACK_DICE = 50_000
FIGHTERS = 200
ROUNDS = 1_000
ENCOUNTERS = 1_000
SCRIPT_BYTES = 1_000_000
NESTING = 20
SCRIPT_COMMANDS = 100_000
LOOP_PASSES = 5_000
# Turns and timers that do something while time passes, in one command: this many, and some more for each creature.
STEPS = 15_000
STEPS_EACH = 100
CASES = 200
BUDGET = 20_000_000
SAMPLES = 10_000_000
REQUEST_BYTES = 100_000
# Requests a second for each link, with ten seconds' worth allowed at once.
GM_REQUESTS = 200
PLAYER_REQUESTS = 20
SOCKETS = 100
PROPOSALS = 10
CREATURE_DAYS = 12_000
UPLOAD_BYTES = 20_000_000
UNPACKED_BYTES = 100_000_000
COLUMNS = 300
# Cells in the filled rows of a spreadsheet, or values in JSON.
CELLS = 2_000_000
# All that a spreadsheet program can save, blanks included.
SHEET_LINES = 1_048_576
SHEET_WIDTH = 16_384
