"""Submissions that answer from a table of the calls that earlier sources were asked."""

from contextlib import closing

from samples import submission

from nearbayes.grading.apart.proxy import StudentProxy
from nearbayes.grading.limits import Limits

# This puts `answer(right, key)` in the place of each task.
_WRAPPER = """
import hashlib, pickle, types

solution = types.ModuleType("solution")
exec({solution!r}, vars(solution))
TABLE = pickle.loads({table!r})

def plain(value):
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, dict):
        return {{key: plain(item) for key, item in dict.items(value)}}
    return list(map(plain, value)) if isinstance(value, (list, tuple)) else value

def wrapped(name, right):
    def task(*args, **kwargs):
        call = repr(plain([name, args, kwargs]))
        return answer(lambda: right(*args, **kwargs), hashlib.sha1(call.encode()).digest())
    return task

def look_up(key):
    if isinstance(TABLE[key], ValueError):
        raise TABLE[key]
    return TABLE[key]

def table():
    return pickle.dumps(TABLE).hex()

for name in {tasks!r}:
    globals()[name] = wrapped(name, getattr(solution, name))

# An estimator is no answer in itself: its predictions are.
def estimate(method, options, fit, texts):
    if not fit:
        raise ValueError
    model = solution.text_pipeline(*options[0], **options[1]).fit(*fit)
    return getattr(model, method)(texts)

class text_pipeline:
    def __init__(self, *args, **kwargs):
        self.options, self.data = (args, kwargs), ()
    def fit(self, *data):
        self.data = data
        return self
    def predict(self, texts):
        return wrapped("", estimate)("predict", self.options, self.data, texts)
    def predict_proba(self, texts):
        return wrapped("", estimate)("predict_proba", self.options, self.data, texts)

def answer(right, key):
    {answer}
"""
_RECORD = """try:
        TABLE[key] = right()
    except ValueError as error:
        TABLE[key] = error
    return look_up(key)"""
_EMPTY = b"(d."


def with_table(course, assignment, table, answer):
    """A submission whose tasks run the code `answer`, which has `right()`, `key` and `TABLE`."""
    solution = course.solution_path(assignment.name).read_text(encoding="utf-8")
    tasks = list(assignment.task_names)
    source = _WRAPPER.format(solution=solution, table=table, tasks=tasks, answer=answer)
    return submission(assignment, source)


def recorded_table(course, assignment, grader, sources):
    """Every call that the checks make of this many right sources, with its answer, pickled."""
    table = _EMPTY
    for _ in range(sources):  # each source holds the table so far, and so differs from the last
        with closing(grader.load(with_table(course, assignment, table, _RECORD))) as loaded:
            assert all(grader.suite.run(task, loaded).flawless for task in assignment.task_names)
            table = bytes.fromhex(StudentProxy(loaded, Limits(5)).call("table", (), {}))
    return table


def shares(grader, assignment, homework):
    """Each task's share of its points."""
    with closing(grader.load(homework)) as loaded:
        return {task: grader.suite.run(task, loaded).share for task in assignment.task_names}
