import math


def rows_of_class(X, y, c):
    rows = []
    for i in range(len(X)):
        if y[i] == c:
            rows.append(X[i])
    return rows


def bernoulli_log_scores(X_train, y_train, X_test, alpha=1.0):
    table = [[] for _ in X_test]
    for c in sorted(set(y_train)):
        rows = rows_of_class(X_train, y_train, c)
        chances = []
        for j in range(len(rows[0])):
            having = 0
            for row in rows:
                if row[j] > 0:
                    having += 1
            chances.append((having + alpha) / (len(rows) + 2 * alpha))
        for i in range(len(X_test)):
            score = math.log(len(rows) / len(X_train))
            for j in range(len(chances)):
                if X_test[i][j] > 0:
                    score += math.log(chances[j])
                else:
                    score += math.log(1 - chances[j])
            table[i].append(score)
    return table


def gaussian_log_scores(X_train, y_train, X_test, epsilon=1e-9):
    table = [[] for _ in X_test]
    for c in sorted(set(y_train)):
        rows = rows_of_class(X_train, y_train, c)
        means = []
        variances = []
        for j in range(len(rows[0])):
            total = 0.0
            for row in rows:
                total += row[j]
            mean = total / len(rows)
            squares = 0.0
            for row in rows:
                squares += (row[j] - mean) ** 2
            means.append(mean)
            variances.append(squares / len(rows) + epsilon)
        for i in range(len(X_test)):
            score = math.log(len(rows) / len(X_train))
            for j in range(len(means)):
                score -= math.log(math.sqrt(2 * math.pi * variances[j]))
                score -= (X_test[i][j] - means[j]) ** 2 / (2 * variances[j])
            table[i].append(score)
    return table
