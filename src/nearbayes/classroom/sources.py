"""Which files decide an assignment's marks."""

from pathlib import Path

from nearbayes.course import Course

PACKAGE = Path(__file__).parents[1]


def engine_files(*parts: str) -> list[Path]:
    """The modules in these subpackages, or all; not the course that a wheel has among them."""
    found = (
        path
        for part in parts or (".",)
        for pattern in ("*.py", "*.mo")
        for path in (PACKAGE / part).rglob(pattern)
    )
    return sorted(path for path in found if not path.is_relative_to(PACKAGE / "content"))


def course_files(course: Course, assignment: str) -> list[Path]:
    """The assignment's own files, and whatever under `graders/` is not another assignment's."""
    others = [name for name in course.assignments if name != assignment]
    theirs = {path(name) for name in others for path in (course.grader_path, course.mistakes_path)}
    graders = [
        path
        for path in sorted((course.root / "graders").rglob("[!.]*"))
        if path.is_file() and path not in theirs and "__pycache__" not in path.parts
    ]
    spec = course.root / "assignments" / f"{assignment}.yaml"
    return [spec, course.solution_path(assignment), *graders]
