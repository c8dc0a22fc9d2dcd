order: 1
quizzes: [distances]
tasks:
  three: [euclidean, manhattan, minkowski]
  pairwise: [pairwise_distances]
  scaling: [zscore_fit, zscore_apply]
mistakes:
  three: [missing-root, missing-abs, abs-after-sum, root-precedence, fixed-root, ignores-p,
    mean-not-sum, skips-last-coordinate, infinite-p]
  pairwise: [pairwise_distances/transposed, negative-under-root]
  scaling: [sample-std, variance-not-std, constant-column, refits-statistics, no-scaling,
    scale_split/wrong-axis]
  arrays: [integer-truncation, integer-overflow, k_nearest/wrong-axis, knn_predict/wrong-axis]
  rules: [returns-none, mutates-input, missing-validation, forbidden-library, rounds-result,
    keeps-state]
