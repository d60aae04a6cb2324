"""What a moderator does from `/server`. docs/moderation.md describes it."""
