order: 4
quizzes: [bayes, smoothing]
tasks:
  naive: [posterior]
  additive: [smoothed_probability]
  table: [word_probabilities]
mistakes:
  bayes: [posterior/ignores-prior, posterior/not-normalized]
  zero: [posterior/missing-validation]
  additive: [denominator-not-smoothed, numerator-not-smoothed, alpha-not-times-vocabulary,
    adds-alpha-once, ignores-alpha, smoothing-precedence]
  table: [pools-classes, seen-words-as-vocabulary]
  limits: [scores-unknown-words]
