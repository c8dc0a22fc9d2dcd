title:
  en: Pipelines without leakage
  zh: 没有数据泄漏的流水线
order: 7
preload:
  - numpy
  - sklearn.feature_extraction.text
  - sklearn.metrics
  - sklearn.model_selection
  - sklearn.naive_bayes
  - sklearn.neighbors
  - sklearn.pipeline
  - sklearn.preprocessing
seconds: 5
tasks:
  - name: scale_split
    points: 1
  - name: vectorize_split
    points: 1
  - name: text_pipeline
    points: 1
  - name: out_of_fold_probabilities
    points: 2
  - name: tune_knn
    points: 3
  - name: tune_spam
    points: 2
