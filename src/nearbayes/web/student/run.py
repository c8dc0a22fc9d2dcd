"""The Run button: starts the editor's code, shows its output so far, and stops it."""

import asyncio

from anyio import to_thread
from fastapi import APIRouter
from fastapi.responses import Response

from nearbayes.labs.data import read_datasets
from nearbayes.labs.run import Script
from nearbayes.labs.runner import QueuedRun
from nearbayes.locale import tr
from nearbayes.web.request.context import CurrentContext, RequestContext
from nearbayes.web.request.forms import Field
from nearbayes.web.request.refusal import Refusal
from nearbayes.web.student.own_files import own_files

router = APIRouter()

LAB_SECONDS = 30
CHECKS_PER_RUN = 5  # a whole file may take as long as this many checks of one function
POLL_SECONDS = 0.6
GONE = tr("This run was replaced by a newer one, or the server has restarted. Run it again.")


@router.post("/labs/code/{name}")
async def run_lab(context: CurrentContext, name: str, code: Field = "") -> Response:
    if not (lab := context.site.scripts.get(name)):
        raise Refusal(404)
    datasets = await to_thread.run_sync(read_datasets, lab.data_folder, context.language)
    script = Script(code, lab.path.name, context.language, LAB_SECONDS, datasets=datasets)
    return await _start(context, script)


@router.post("/assignments/{name}/run")
async def run_homework(context: CurrentContext, name: str, code: Field = "") -> Response:
    return await _start(context, await to_thread.run_sync(_homework, context, name, code))


@router.get("/runs/{job_id}")
async def follow(context: CurrentContext, job_id: str) -> Response:
    return await _output(context, _job(context, job_id))


@router.post("/runs/{job_id}/stop")
async def stop(context: CurrentContext, job_id: str) -> Response:
    _job(context, job_id).stop()
    return Response(status_code=204)


def _homework(context: RequestContext, name: str, code: str) -> Script:
    assignment = context.assignment(name)
    seconds = max(assignment.seconds, min(CHECKS_PER_RUN * assignment.seconds, LAB_SECONDS))
    layout = context.site.course.layout(name)
    files = layout.starters | own_files(context, name, code) | layout.handouts
    return Script(code, assignment.file, context.language, seconds, assignment.megabytes, files)


def _job(context: RequestContext, job_id: str) -> QueuedRun:
    if not (job := context.site.lab_runner.job(context.learner, job_id)):
        raise Refusal(404, GONE)
    return job


async def _start(context: RequestContext, script: Script) -> Response:
    context.site.rates.count("run", context.learner)
    return await _output(context, context.site.lab_runner.start(context.learner, script))


async def _output(context: RequestContext, job: QueuedRun) -> Response:
    """Answer a page's script soon, with the output so far. A plain form waits for the end."""
    patience = POLL_SECONDS if context.is_fetch else None
    await asyncio.wait([asyncio.wrap_future(job.done)], timeout=patience)
    running = not job.done.done()
    if not (running or job.done.cancelled()):
        job.done.result()  # a fault of the sandbox becomes an error page
    return await to_thread.run_sync(
        lambda: context.page("output.html", job=job, running=running, blocks=job.run.blocks())
    )
