title:
  en: Multinomial naive Bayes
  zh: 多项式朴素贝叶斯
order: 5
preload: [numpy]
forbidden: [sklearn, scipy]
tasks:
  - name: build_vocabulary
    points: 1
  - name: count_words
    points: 1
  - name: fit_multinomial
    points: 3
  - name: log_scores
    points: 1
  - name: normalize_log_scores
    points: 2
  - name: text_probabilities
    points: 2
