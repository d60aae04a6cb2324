"""Discord: commands, buttons, forms, wording and pictures. No rules and no SQL."""
