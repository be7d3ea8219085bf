"""The keys, the commands and the rules."""

from starlette.requests import Request

from bloodied.engine.registry import TABLE_RULES, find_rule, installed, rulebook
from bloodied.language.help import usages
from bloodied.language.reference import rule_text, system_text
from bloodied.web.live import Query
from bloodied.web.rendering import macro
from bloodied.web.requests import Routes, in_thread, table_of

routes = Routes()


def _rule(query: Query) -> str:
    if "system" in query or query.get("id", "").lower() == TABLE_RULES.id:
        return macro("help", "prose", "Rules", system_text(rulebook(query.get("system") or TABLE_RULES.id)))
    system, found = find_rule(installed()[0], query.get("id", ""))
    return macro("help", "prose", system.title, rule_text(system, found))


@routes.add("GET", "/rule", players=True)
async def rule(request: Request) -> str:
    """The rules as published. They hold none of this campaign's options."""
    return await in_thread(_rule, request.query_params)


@routes.add("GET", "/help")
async def help(request: Request) -> str:
    systems = (await table_of(request)).systems
    return macro("help", "help", usages(systems), [*systems, TABLE_RULES])
