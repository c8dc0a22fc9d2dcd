order: 6
quizzes: [models]
tasks:
  bernoulli: [bernoulli_log_scores]
  gaussian: [gaussian_log_scores]
mistakes:
  bernoulli: [bernoulli_log_scores/denominator-not-smoothed, bernoulli_log_scores/ignores-alpha,
    bernoulli_log_scores/numerator-not-smoothed, bernoulli_log_scores/adds-alpha-once,
    bernoulli_log_scores/alpha-not-times-vocabulary, bernoulli_log_scores/pools-classes]
  gaussian: [gaussian_log_scores/underflow]
