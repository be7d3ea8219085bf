"""The campaign file: numbered entries, and every version of each named slot. All of it is JSON that it never reads."""

from bloodied.store.file import Slots, Store

__all__ = ["Slots", "Store"]
