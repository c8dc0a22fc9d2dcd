"""Runs the `nbgrader` command in a process that has already imported it, which takes seconds."""

import multiprocessing
import os
import sys
from tempfile import NamedTemporaryFile


def run_nbgrader(arguments, cwd, env):
    """Return what it printed. It must succeed."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["nearbayes.adapters.nbgrader.commands"])
    with NamedTemporaryFile("r", encoding="utf-8") as log:
        process = context.Process(target=_main, args=([*map(str, arguments)], cwd, env, log.name))
        process.start()
        process.join()
        printed = log.read()
    assert process.exitcode == 0, printed
    return printed


def _main(arguments, cwd, env, log):
    from nbgrader.apps.nbgraderapp import main

    os.chdir(cwd)
    os.environ.update(env)
    output = os.open(log, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(output, stream)
    sys.argv = ["nbgrader", *arguments]
    main()
