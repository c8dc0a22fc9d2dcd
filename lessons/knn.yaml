order: 2
quizzes: [knn]
tasks:
  neighbours: [k_nearest]
  vote: [knn_predict]
mistakes:
  neighbours: [farthest-first, skips-nearest, off-by-one-k, partition-misuse]
  weights: [ignores-weights, weights-not-inverted, zero-distance, knn_predict/missing-root]
