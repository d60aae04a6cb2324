"""The practice opponent. All that it does comes from its own Alter's view."""
