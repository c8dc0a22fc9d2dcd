"""What the engine says about any task, whatever the course."""

from nearbayes.course import Assignment
from nearbayes.sandbox.protocol import SCRATCH_BYTES, SCRATCH_ENTRIES, THREADS, Limit
from nearbayes.text import Text

COMMON_MISTAKES = {
    "not-implemented": Text(
        "This function is not written yet. Replace its placeholder with your code.",
        "这个函数还没有写。请用你的代码替换其中的占位语句。",
    ),
    "returns-none": Text(
        "Your function returns None. Printing a result is not enough: hand it back with return.",
        "你的函数返回了 None。只把结果打印出来是不够的，要用 return 把它返回。",
    ),
    "mutates-input": Text(
        "Your function changes an argument in place, so the caller's data is no longer what it "
        "was. Work on a copy, or build a new value.",
        "你的函数原地修改了传入的参数，调用者的数据因此被改变。请在副本上操作，或者构造新的结果。",
    ),
    "missing-validation": Text(
        "This input is not valid, and the docstring names the error to raise for it. "
        "Test for it before you compute anything.",
        "这个输入不合法，文档字符串规定了此时应抛出的异常。请在计算之前先检查输入。",
    ),
    "forbidden-library": Text(
        "This task is to be written from scratch, and it uses {library}, so it earns nothing. "
        "Comparing with that library outside your functions is fine.",
        "这个任务要求从零实现，而你在其中用到了 {library}，因此不得分。"
        "在函数之外用这个库做对比是可以的。",
    ),
    "rounds-result": Text(
        "You round the result. Return it at full precision, and round only when you print.",
        "你对结果做了四舍五入。请返回完整精度的值，只在打印时才舍入。",
    ),
    "keeps-state": Text(
        "This call is right when it comes first, but not after other calls. Something survives "
        "between calls: look for a global variable, a cache, or a list as a default argument.",
        "这个调用单独执行时是对的，但在其他调用之后就错了。有状态在调用之间残留了下来："
        "请检查全局变量、缓存，或作为默认参数的列表。",
    ),
}

_LIMITS: dict[Limit, Text] = {
    "time": Text(
        "ran out of time. Look for a loop that never ends, or work that is repeated needlessly",
        "运行超时。请检查是否有死循环，或不必要的重复计算",
    ),
    "waiting": Text(
        "sleeps or waits for too long, and ran out of time", "休眠或等待得太久，导致超时"
    ),
    "memory": Text(
        "ran out of memory (the limit is {memory} MB)", "耗尽了内存（上限为 {memory} MB）"
    ),
    "disk": Text(
        "wrote more than {disk} MB or {files} files", "写入了超过 {disk} MB 或 {files} 个文件"
    ),
    "threads": Text("started more than {threads} threads", "启动了超过 {threads} 个线程"),
    "exit": Text("made Python exit", "使 Python 直接退出了"),
    "crash": Text("crashed the Python interpreter", "使 Python 解释器崩溃了"),
    "size": Text(
        "returned something far too large, or too deeply nested, to be the answer",
        "返回的结果过大或嵌套过深，不可能是正确答案",
    ),
}


def limit_phrase(limit: Limit, assignment: Assignment) -> Text:
    """What the code did, to follow a subject."""
    return _LIMITS[limit].format(
        memory=assignment.megabytes,
        disk=SCRATCH_BYTES // 2**20,
        files=SCRATCH_ENTRIES,
        threads=THREADS,
    )
