order: 7
tasks:
  leakage: [scale_split, vectorize_split]
  pipelines: [text_pipeline]
  rows: [out_of_fold_probabilities]
  tuning: [tune_knn, tune_spam]
mistakes:
  leakage: [scaler-leak, refits-on-test, vocabulary-leak, idf-leak, trains-on-test]
  pipelines: [ignores-alpha, topic_probabilities/ignores-alpha, wrong-features,
    out_of_fold_probabilities/wrong-probability-column]
  folds: [fold-leak]
  rows: [wrong-row-order, positions-as-rows]
