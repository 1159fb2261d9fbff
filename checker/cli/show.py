"""More commands."""

import click

COMMANDS: list[click.Command] = []
