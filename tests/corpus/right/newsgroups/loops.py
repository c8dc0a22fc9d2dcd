import math
import re


def tally_words(text):
    tally = {}
    for word in re.findall(r"\b\w\w+\b", text.lower()):
        tally[word] = tally.get(word, 0) + 1
    return tally


def weigh_words(text, idf):
    weights = {}
    length = 0
    for word, count in tally_words(text).items():
        if word in idf:
            weights[word] = count * idf[word]
            length += weights[word] ** 2
    for word in weights:
        weights[word] = weights[word] / math.sqrt(length)
    return weights


def topic_probabilities(texts, targets, train, test, alpha=1.0):
    documents_with = {}
    for i in train:
        for word in tally_words(texts[i]):
            documents_with[word] = documents_with.get(word, 0) + 1
    idf = {}
    for word in documents_with:
        idf[word] = math.log((1 + len(train)) / (1 + documents_with[word])) + 1

    sizes = {}
    sums = {}
    for i in train:
        c = targets[i]
        if c not in sizes:
            sizes[c] = 0
            sums[c] = {}
        sizes[c] += 1
        for word, weight in weigh_words(texts[i], idf).items():
            sums[c][word] = sums[c].get(word, 0) + weight

    table = []
    for i in test:
        scores = []
        for c in sorted(sizes):
            bottom = sum(sums[c].values()) + alpha * len(idf)
            score = math.log(sizes[c] / len(train))
            for word, weight in weigh_words(texts[i], idf).items():
                score += weight * math.log((sums[c].get(word, 0) + alpha) / bottom)
            scores.append(score)
        shifted = [math.exp(score - max(scores)) for score in scores]
        table.append([value / sum(shifted) for value in shifted])
    return table


def confusion_counts(y_true, y_pred, labels):
    table = []
    for actual in labels:
        row = []
        for guess in labels:
            count = 0
            for i in range(len(y_true)):
                if y_true[i] == actual and y_pred[i] == guess:
                    count += 1
            row.append(count)
        table.append(row)
    return table


def brier_score(y_true, probabilities, labels):
    total = 0
    for i in range(len(y_true)):
        for j in range(len(labels)):
            if labels[j] == y_true[i]:
                total += (1 - probabilities[i][j]) ** 2
            else:
                total += probabilities[i][j] ** 2
    return total / len(y_true)
