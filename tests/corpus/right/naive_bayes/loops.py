import math


def build_vocabulary(texts):
    words = set()
    for text in texts:
        for word in text.lower().split():
            words.add(word)
    return sorted(words)


def count_words(texts, vocabulary):
    position = {}
    for j in range(len(vocabulary)):
        position[vocabulary[j]] = j
    table = []
    for text in texts:
        row = [0] * len(vocabulary)
        for word in text.lower().split():
            if word in position:
                row[position[word]] += 1
        table.append(row)
    return table


def fit_multinomial(counts, labels, alpha=1.0):
    size = len(counts[0])
    log_prior = []
    log_likelihood = []
    for c in sorted(set(labels)):
        documents = 0
        totals = [0] * size
        for i in range(len(counts)):
            if labels[i] == c:
                documents += 1
                for j in range(size):
                    if counts[i][j] < 0:
                        raise ValueError("a count is negative")
                    totals[j] += counts[i][j]
        log_prior.append(math.log(documents / len(counts)))
        bottom = sum(totals) + alpha * size
        row = []
        for total in totals:
            row.append(math.log((total + alpha) / bottom))
        log_likelihood.append(row)
    return log_prior, log_likelihood


def log_scores(counts, log_prior, log_likelihood):
    table = []
    for document in counts:
        row = []
        for c in range(len(log_prior)):
            score = log_prior[c]
            for j in range(len(document)):
                score = score + document[j] * log_likelihood[c][j]
            row.append(score)
        table.append(row)
    return table


def normalize_log_scores(scores):
    table = []
    for row in scores:
        biggest = max(row)
        shifted = []
        for score in row:
            shifted.append(math.exp(score - biggest))
        new_row = []
        for value in shifted:
            new_row.append(value / sum(shifted))
        table.append(new_row)
    return table


def text_probabilities(train_texts, train_labels, test_texts, alpha=1.0):
    vocabulary = build_vocabulary(train_texts)
    train_counts = count_words(train_texts, vocabulary)
    test_counts = count_words(test_texts, vocabulary)
    log_prior, log_likelihood = fit_multinomial(train_counts, train_labels, alpha)
    return normalize_log_scores(log_scores(test_counts, log_prior, log_likelihood))
