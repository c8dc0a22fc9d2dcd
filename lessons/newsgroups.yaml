order: 8
quizzes: [evaluation]
tasks:
  tf-idf: [topic_probabilities]
  confusion: [confusion_counts]
  brier: [brier_score]
mistakes:
  tf-idf: [wrong-features]
  brier: [mean-not-sum]
