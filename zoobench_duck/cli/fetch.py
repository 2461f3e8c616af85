import click

from zoobench_duck.cli.running import Command
lazy from zoobench_duck.commands.fetch import fetch_downloads
lazy from zoobench_duck.config.suite import load_campaign_or_suite


@click.command("fetch", cls=Command)
@click.argument("name", metavar="CAMPAIGN")
def run_fetch(name: str) -> str:
    """Download the campaign's declared inputs, and check their hashes.

    Example: zoobench-duck fetch bashthebug
    """
    return "\n".join(fetch_downloads(load_campaign_or_suite(name)))
