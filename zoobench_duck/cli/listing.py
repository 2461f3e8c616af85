import click

from zoobench_duck.cli.running import Command
lazy from zoobench_duck.commands.listing import CampaignStatus, list_statuses
lazy from zoobench_duck.output.terminal import format_table
lazy from zoobench_duck.storage.atomic import encode_json


@click.command("list", cls=Command)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def run_list(as_json: bool) -> str:
    """Show the campaigns and suites at hand, yours first, and whether each result is current.

    Example: zoobench-duck list
    """
    statuses = list_statuses()
    if as_json:
        return encode_json([status._asdict() for status in statuses]).decode().rstrip()
    return format_table([field.capitalize() for field in CampaignStatus._fields], statuses)
