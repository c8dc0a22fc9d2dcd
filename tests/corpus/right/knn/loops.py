import math


def zscore_fit(X):
    means = []
    scales = []
    for j in range(len(X[0])):
        column = []
        for row in X:
            column.append(float(row[j]))
        average = sum(column) / len(column)
        squares = 0
        for value in column:
            squares += (value - average) ** 2
        means.append(average)
        if min(column) == max(column):
            scales.append(1)
        else:
            scales.append(math.sqrt(squares / len(column)))
    return means, scales


def zscore_apply(X, mean, scale):
    result = []
    for row in X:
        new_row = []
        for j in range(len(row)):
            new_row.append((row[j] - mean[j]) / scale[j])
        result.append(new_row)
    return result


def how_far(a, b, p):
    gaps = []
    for j in range(len(a)):
        gaps.append(math.fabs(a[j] - b[j]))
    if p == math.inf:
        return max(gaps)
    total = 0
    for gap in gaps:
        total += gap ** p
    return total ** (1 / p)


def k_nearest(X_train, query, k, p=2):
    if k < 1 or k > len(X_train):
        raise ValueError("k is out of range")
    distances = []
    for row in X_train:
        distances.append(how_far(row, query, p))
    chosen = []
    for _ in range(k):
        best = 0
        for i in range(len(distances)):
            if distances[i] < distances[best]:
                best = i
        chosen.append(best)
        distances[best] = math.inf
    return chosen


def knn_predict(X_train, y_train, X_test, k, p=2, weights="uniform"):
    answers = []
    for query in X_test:
        neighbours = k_nearest(X_train, query, k, p)
        exact_match = how_far(X_train[neighbours[0]], query, p) == 0
        votes = {}
        for i in neighbours:
            d = how_far(X_train[i], query, p)
            if weights == "uniform" or d == 0:
                vote = 1
            elif exact_match:
                vote = 0
            else:
                vote = 1 / d
            if y_train[i] not in votes:
                votes[y_train[i]] = 0
            votes[y_train[i]] += vote
        winner = None
        for label in sorted(votes):
            if winner is None or votes[label] > votes[winner]:
                winner = label
        answers.append(winner)
    return answers
