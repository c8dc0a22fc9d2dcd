import math
import re


def take(items, indices):
    result = []
    for i in indices:
        result.append(items[i])
    return result


def words_of(text):
    return re.findall(r"\b\w\w+\b", text.lower())


def standardise(fit_rows, other_rows):
    means = []
    scales = []
    for j in range(len(fit_rows[0])):
        column = [float(row[j]) for row in fit_rows]
        mean = sum(column) / len(column)
        means.append(mean)
        if min(column) == max(column):
            scales.append(1.0)
        else:
            scales.append(math.sqrt(sum([(v - mean) ** 2 for v in column]) / len(column)))
    rows = []
    for row in fit_rows + other_rows:
        rows.append([float(row[j] - means[j]) / scales[j] for j in range(len(row))])
    return rows[:len(fit_rows)], rows[len(fit_rows):]


def scale_split(X, train, test):
    return standardise(take(X, train), take(X, test))


def vectorize_split(texts, train, test):
    seen = set()
    for text in take(texts, train):
        for word in words_of(text):
            seen.add(word)
    vocabulary = sorted(seen)
    tables = []
    for part in [train, test]:
        table = []
        for text in take(texts, part):
            words = words_of(text)
            table.append([words.count(word) for word in vocabulary])
        tables.append(table)
    return vocabulary, tables[0], tables[1]


class HandMadeBayes:
    def __init__(self, alpha):
        self.alpha = alpha

    def fit(self, texts, labels):
        self.documents = [0, 0]
        self.totals = [0, 0]
        self.counts = {}
        for text, label in zip(texts, labels):
            self.documents[int(label)] += 1
            for word in words_of(text):
                if word not in self.counts:
                    self.counts[word] = [0, 0]
                self.counts[word][int(label)] += 1
                self.totals[int(label)] += 1
        return self

    def predict_proba(self, texts):
        table = []
        for text in texts:
            scores = []
            for c in [0, 1]:
                score = math.log(self.documents[c] / sum(self.documents))
                bottom = self.totals[c] + self.alpha * len(self.counts)
                for word in words_of(text):
                    if word in self.counts:
                        score += math.log((self.counts[word][c] + self.alpha) / bottom)
                scores.append(score)
            ham = math.exp(scores[0] - max(scores))
            spam = math.exp(scores[1] - max(scores))
            table.append([ham / (ham + spam), spam / (ham + spam)])
        return table

    def predict(self, texts):
        answers = []
        for ham, spam in self.predict_proba(texts):
            if spam > ham:
                answers.append(1)
            else:
                answers.append(0)
        return answers


def text_pipeline(alpha=1.0):
    return HandMadeBayes(alpha)


def out_of_fold_probabilities(texts, labels, folds, alpha=1.0):
    result = [None] * len(texts)
    for fit, validate in folds:
        model = HandMadeBayes(alpha)
        model.fit(take(texts, fit), take(labels, fit))
        for i in validate:
            result[i] = model.predict_proba([texts[i]])[0][1]
    return result


def classify_rows(X, y, known, unknown, k, weighting):
    known_rows, unknown_rows = standardise(take(X, known), take(X, unknown))
    answers = []
    for row in unknown_rows:
        pairs = []
        for i in range(len(known_rows)):
            pairs.append((math.dist(row, known_rows[i]), i))
        pairs.sort()
        votes = {}
        for d, i in pairs[:k]:
            label = y[known[i]]
            if weighting == "uniform" or d == 0:
                votes[label] = votes.get(label, 0) + 1
            elif pairs[0][0] > 0:
                votes[label] = votes.get(label, 0) + 1 / d
        answers.append(max(sorted(votes), key=votes.get))
    return answers


def tune_knn(X, y, train, test, folds, ks):
    best = {"cv_accuracy": -1}
    for k in ks:
        for weighting in ["uniform", "distance"]:
            total = 0
            for fit, validate in folds:
                held_out = take(train, validate)
                guesses = classify_rows(X, y, take(train, fit), held_out, k, weighting)
                correct = 0
                for guess, i in zip(guesses, held_out):
                    if guess == y[i]:
                        correct += 1
                total += correct / len(held_out)
            if total / len(folds) > best["cv_accuracy"]:
                best = {"k": k, "weights": weighting, "cv_accuracy": total / len(folds)}
    best["predictions"] = classify_rows(X, y, train, test, best["k"], best["weights"])
    return best


def f1_of_spam(truth, guesses):
    hits = 0
    errors = 0
    for actual, guess in zip(truth, guesses):
        if actual != guess:
            errors += 1
        elif actual == 1:
            hits += 1
    if hits == 0:
        return 0.0
    return 2 * hits / (2 * hits + errors)


def tune_spam(texts, labels, train, test, folds, alphas):
    my_texts = take(texts, train)
    my_labels = take(labels, train)
    best_alpha = None
    best_f1 = -1
    for alpha in alphas:
        total = 0
        for fit, validate in folds:
            model = HandMadeBayes(alpha).fit(take(my_texts, fit), take(my_labels, fit))
            total += f1_of_spam(take(my_labels, validate), model.predict(take(my_texts, validate)))
        if total / len(folds) > best_f1:
            best_alpha = alpha
            best_f1 = total / len(folds)
    model = HandMadeBayes(best_alpha).fit(my_texts, my_labels)
    return {"alpha": best_alpha, "cv_f1": best_f1, "predictions": model.predict(take(texts, test))}
