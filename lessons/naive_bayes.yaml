order: 5
quizzes: [text]
tasks:
  counts: [build_vocabulary, count_words]
  fit: [fit_multinomial]
  predict: [text_probabilities]
  logs: [log_scores]
  normalize: [normalize_log_scores]
mistakes:
  counts: [case-sensitive, presence-not-count, vocabulary-column-mismatch]
  fit: [uniform-prior, prior-from-words, documents-as-total, first-seen-class-order,
    smoothed-prior, adds-two-to-total, text_probabilities/integer-labels-only]
  logs: [wrong-log-base, prior-not-logged, ignores-counts, ignores-prior, underflow]
  normalize: [normalizes-logs, not-normalized, normalize_log_scores/underflow,
    text_probabilities/wrong-axis]
