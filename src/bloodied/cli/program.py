"""The program. What only one of its calls needs is imported inside it, to keep `do` quick."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from bloodied import ExpectationFailed, Refused
from bloodied.cli import backup_commands, bestiary, campaign_commands, import_commands, odds, rules, serve_command
from bloodied.cli.output import complain
from bloodied.cli.serve_command import serve
from bloodied.errors import unforeseen

atexit.register(gc.freeze)  # Looking for garbage on the way out would add a tenth to a short call.


class Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order that a newcomer needs them."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8")
        try:
            return super().invoke(ctx)
        except (Refused, ExpectationFailed) as error:
            complain(error)
            ctx.exit(2 if isinstance(error, Refused) else 1)
        except click.UsageError as error:
            complain(f"{error.format_message()} See: {(error.ctx or ctx).command_path} --help")
            ctx.exit(2)
        except (click.exceptions.Exit, click.Abort, BrokenPipeError, EOFError):
            raise
        except Exception as error:
            if os.environ.get("BLOODIED_TRACEBACK"):
                raise
            complain(f"{unforeseen(error)} Set BLOODIED_TRACEBACK=1 to see where.")
            ctx.exit(2)


@click.group(
    cls=Program, name="bloodied", invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="bloodied", prog_name="bloodied")
@click.pass_context
def main(context: click.Context, /, **options: Any) -> None:
    """Hit points, wounds, dying and healing for tabletop RPGs. By itself, it opens the last campaign in the browser."""
    if not context.invoked_subcommand:
        context.invoke(serve, **options)


main.params += [each for each in serve.params if isinstance(each, click.Option)]
for module in campaign_commands, serve_command, odds, bestiary, rules, import_commands, backup_commands:
    for call in module.CALLS:
        main.add_command(call)


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that gives a shell completion: eval "$(bloodied completion bash)"."""
    from click.shell_completion import shell_complete

    shell_complete(main, {}, "bloodied", "_BLOODIED_COMPLETE", f"{shell}_source")
