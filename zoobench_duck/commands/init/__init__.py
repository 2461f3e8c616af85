"""`init`: inspect the user's files, and write a campaign.toml."""
