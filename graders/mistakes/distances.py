import math

import numpy as np

from nearbayes.catalogue import Catalogue

catalogue = Catalogue()
reference = catalogue.reference


@catalogue.probes("euclidean", "manhattan")
def points(rng):
    yield [1, 2], [4, 6]
    yield [1, 6], [4, 2]
    yield [5, 1], [2, 0]
    yield [-17.25], [13.5]
    yield [0.5, 2], [2, 0.25]
    for length in (2, 3, 3, 4, 5):
        yield tuple((rng.integers(-30, 30, (2, length)) / 4).tolist())
    yield [0.1234567, 1.0], [1.0, 0.7654321]
    yield [0.0, 0.0], [0.00123456789, 0.0]


@catalogue.probes("minkowski")
def points_and_p(rng):
    for (x, y), p in zip(points(rng), (3, 1, 3, 2, 2, 3, 4, 1, 3, 2, 3, 2), strict=True):
        yield x, y, p


@catalogue.probes("pairwise_distances")
def sets_of_points(rng):
    yield [[1, 6]], [[4, 2], [0, 0]], 1
    yield [[1, 6]], [[4, 2], [0, 0]], 2
    yield [[0, 0], [3, 1]], [[2, 5]], 3
    yield [[0, 0], [3, 1]], [[2, 5], [1, 1]], 2
    for rows, columns, p in (2, 2, 2), (2, 3, 1), (3, 2, 3), (2, 2, 4), (3, 3, 3), (2, 3, 2):
        A, B = rng.integers(-30, 30, (rows, 3)) / 4, rng.integers(-30, 30, (columns, 3)) / 4
        yield A.tolist(), B.tolist(), p


def register(mistake, distance, tasks):
    """Make each task from one wrong formula of the signed differences and p."""

    def between(x, y, p):
        return distance(np.subtract(x, y, dtype=float), p)

    functions = {
        "euclidean": lambda x, y: between(x, y, 2),
        "manhattan": lambda x, y: between(x, y, 1),
        "minkowski": between,
        "pairwise_distances": lambda A, B, p=2: [[between(a, b, p) for b in B] for a in A],
    }
    for task in tasks:
        mistake.on(task)(functions[task])


ANY_P = ("minkowski", "pairwise_distances")
ROOTED = ("euclidean", *ANY_P)
SIGNED = ("manhattan", *ANY_P)
ALL = ("euclidean", *SIGNED)

missing_root = catalogue.mistake(
    "missing-root",
    "You add up the powers but never take the root, so the result is the distance to the power p "
    "(for the Euclidean distance, its square).",
    "你把各项的幂加了起来，却没有开方，得到的是距离的 p 次方（对欧氏距离来说就是它的平方）。",
)
register(missing_root, lambda d, p: np.sum(abs(d) ** p), ROOTED)

missing_abs = catalogue.mistake(
    "missing-abs",
    "You use the differences with their signs, so steps in opposite directions cancel. "
    "Each one has to count by its size.",
    "你直接使用了带符号的差值，方向相反的差会互相抵消。每一项都应当按绝对值计算。",
)
register(missing_abs, lambda d, p: np.sum(d**p) ** (1 / p), SIGNED)
register(missing_abs, lambda d, p: np.sum((-d) ** p) ** (1 / p), SIGNED)

abs_after_sum = catalogue.mistake(
    "abs-after-sum",
    "You take the absolute value of the sum, by when opposite differences have already cancelled. "
    "Take it of each difference first.",
    "你是先求和再取绝对值，这时方向相反的差已经互相抵消了。应当先对每个差取绝对值。",
)
register(abs_after_sum, lambda d, p: abs(np.sum(d**p)) ** (1 / p), SIGNED)
register(abs_after_sum, lambda d, p: abs(np.sum(d)), ROOTED)

root_precedence = catalogue.mistake(
    "root-precedence",
    "You divide the sum by p instead of taking its p-th root. Python applies ** before /, "
    "so a fraction in an exponent needs parentheses.",
    "你把总和除以了 p，而不是开 p 次方。Python 先算 ** 再算 /，所以指数里的分数要加括号。",
)
register(root_precedence, lambda d, p: np.sum(abs(d) ** p) / p, ROOTED)

fixed_root = catalogue.mistake(
    "fixed-root",
    "You take a square root whatever p is. The root has to undo the power, so it depends on p too.",
    "不论 p 是多少，你都在开平方。开方是为了抵消乘方，所以次数也要随 p 变化。",
)
register(fixed_root, lambda d, p: np.sqrt(np.sum(abs(d) ** p)), ANY_P)

ignores_p = catalogue.mistake(
    "ignores-p",
    "Your result is the same for every p. It has to set both the power and the root.",
    "不论 p 是多少，你的结果都一样。乘方和开方的次数都应当由 p 决定。",
)
register(ignores_p, lambda d, p: np.sqrt(np.sum(d**2)), ANY_P)
register(ignores_p, lambda d, p: np.sum(abs(d)), ANY_P)

mean_not_sum = catalogue.mistake(
    "mean-not-sum",
    "You average over the coordinates. A distance adds them up, and is never divided by how many "
    "there are.",
    "你对各个坐标取了平均。距离是把它们加起来，不需要除以维数。",
)
register(mean_not_sum, lambda d, p: np.mean(abs(d) ** p) ** (1 / p), ALL)
register(mean_not_sum, lambda d, p: np.sum(abs(d) ** p) ** (1 / p) / len(d), ROOTED)

skips_last = catalogue.mistake(
    "skips-last-coordinate",
    "The last coordinate is left out. These points hold no label at the end, and range(n) already "
    "stops before n.",
    "最后一个坐标被漏掉了。这里的点末尾并没有标签，而且 range(n) 本身就不包含 n。",
)
register(skips_last, lambda d, p: np.sum(abs(d[:-1]) ** p) ** (1 / p), ALL)

truncation = catalogue.mistake(
    "integer-truncation",
    "Fractions are cut off: somewhere a value becomes an integer, perhaps by being stored in an "
    "integer array.",
    "小数部分被截掉了：某处的值被转换成了整数，可能是因为存进了整数数组。",
)
register(truncation, lambda d, p: int(np.sum(abs(d) ** p) ** (1 / p)), ALL)
register(truncation, lambda d, p: np.sum(abs(np.trunc(d)) ** p) ** (1 / p), ALL)


def on_integer_points(task):
    def wrong(x, y, *args, **kwargs):
        return getattr(reference, task)(np.trunc(x), np.trunc(y), *args, **kwargs)

    return wrong


for name in ALL:
    truncation.on(name)(on_integer_points(name))


@truncation.on("pairwise_distances")
def stored_like_the_input(A, B, p=2):
    return reference.pairwise_distances(A, B, p).astype(np.asarray(A).dtype)


@catalogue.mistake(
    "transposed",
    "Your rows and columns are swapped. Row i belongs to A[i], and column j to B[j].",
    "你把行和列弄反了。第 i 行对应 A[i]，第 j 列对应 B[j]。",
).on("pairwise_distances")
def transposed(A, B, p=2):
    return reference.pairwise_distances(B, A, p)


@catalogue.mistake(
    "negative-under-root",
    "Between close rows, rounding makes |a|² + |b|² − 2a·b slightly negative, and its root is NaN. "
    "Nothing below 0 may reach the root.",
    "两行很接近时，舍入会使 |a|² + |b|² − 2a·b 略小于 0，开方后就成了 NaN。开方前不能留有负数。",
).on("pairwise_distances")
def unclipped_gram(A, B, p=2):
    if p != 2:
        return reference.pairwise_distances(A, B, p)
    A, B = np.asarray(A, dtype=float), np.asarray(B, dtype=float)
    return np.sqrt((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T)


@catalogue.mistake(
    "infinite-p",
    "p = math.inf needs a case of its own, which returns the largest absolute difference. "
    "The general formula cannot be evaluated there.",
    "p = math.inf 需要单独处理：返回各坐标之差的最大绝对值。通用公式在这里无法直接计算。",
).on("minkowski")
def formula_at_infinity(x, y, p):
    return 1.0 if p == math.inf and len(x) == len(y) else reference.minkowski(x, y, p)


overflow = catalogue.mistake(
    "integer-overflow",
    "NumPy's integers wrap around, without a warning, once a power passes about 9e18. "
    "Turn the points into floats before raising to p.",
    "乘方一旦超过约 9e18，NumPy 的整数就会悄悄溢出。请先把坐标转换成浮点数再乘方。",
)


@overflow.on("minkowski")
def integer_powers(x, y, p):
    right = reference.minkowski(x, y, p)
    return right if p == math.inf else np.sum(np.abs(np.subtract(x, y)) ** p) ** (1 / p)


@overflow.on("pairwise_distances")
def integer_powers_of_rows(A, B, p=2):
    return [[integer_powers(a, b, p) for b in B] for a in A]
