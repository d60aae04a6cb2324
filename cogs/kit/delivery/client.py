"""Moved to `cogs.kit.delivery.clock`."""

from cogs.kit.delivery.clock import now

__all__ = ["now"]
