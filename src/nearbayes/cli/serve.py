"""`nearbayes serve`: the web app."""

from pathlib import Path

import click

from nearbayes.cli.settings import Settings
from nearbayes.locale import tr

FOR_LEARNER = tr("Open this link in your browser:")
FOR_INSTRUCTOR = tr("This is the instructor's link. Students get their own, on its Students page:")
KEEP = tr("Keep it to yourself. It works until you stop the server with Ctrl-C.")
IN_THE_CLEAR = tr(
    "Warning: without HTTPS, others on the network can read sign-in links. See --url."
)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port to listen on; 0 takes any free one.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", help="The public address, behind an HTTPS proxy. Links start with it.")
@click.option("--insecure", is_flag=True, help="Serve a class to other computers without HTTPS.")
@click.pass_obj
def serve(settings: Settings, port: int, host: str, url: str | None, insecure: bool) -> None:
    """Start the web app.

    In a class folder it serves the class; anywhere else, only you.
    """
    from nearbayes.classroom.folder import ClassFolder
    from nearbayes.cli.classroom.shared import require_nbgrader
    from nearbayes.web import server

    language = settings.language
    if ClassFolder.find(Path.cwd()):
        require_nbgrader()
    mode = server.choose_mode(Path.cwd(), lambda: settings.course, language)

    def announce(link: str) -> None:
        click.echo((FOR_INSTRUCTOR if mode.is_class else FOR_LEARNER)[language])
        click.echo(f"\n  {link}\n\n{KEEP[language]}")
        if not server.is_loopback(host) and link.startswith("http:"):
            click.echo(IN_THE_CLEAR[language], err=True)

    server.serve(mode, host, port, url, announce, insecure)
