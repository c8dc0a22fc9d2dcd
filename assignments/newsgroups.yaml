title:
  en: Topic classification
  zh: 主题分类
order: 8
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
  - name: topic_probabilities
    points: 4
  - name: confusion_counts
    points: 3
  - name: brier_score
    points: 3
