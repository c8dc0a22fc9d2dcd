def posterior(priors, likelihoods):
    scores = []
    for c in range(len(priors)):
        score = priors[c]
        for value in likelihoods[c]:
            score = score * value
        scores.append(score)
    evidence = 0
    for score in scores:
        evidence = evidence + score
    if evidence == 0:
        raise ValueError("every class has score 0")
    result = []
    for score in scores:
        result.append(score / evidence)
    return result


def smoothed_probability(count, total, vocab_size, alpha=1.0):
    if alpha < 0:
        raise ValueError("alpha cannot be negative")
    top = count + alpha
    bottom = total + alpha * vocab_size
    return top / bottom


def word_probabilities(counts, alpha=1.0):
    table = []
    for row in counts:
        total = 0
        for count in row:
            total = total + count
        new_row = []
        for count in row:
            new_row.append(smoothed_probability(count, total, len(row), alpha))
        table.append(new_row)
    return table
