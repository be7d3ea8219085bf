"""The page on which a creature or a template is written, and the dialog that edits several creatures at once."""

from bloodied.web.pages.creature.page import PAGE, routes

__all__ = ["PAGE", "routes"]
