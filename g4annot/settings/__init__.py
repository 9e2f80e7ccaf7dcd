"""What a user can choose, with defaults and valid ranges. Light enough for `--help` to import."""
