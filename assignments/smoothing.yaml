title:
  en: Bayes' rule and smoothing
  zh: 贝叶斯公式与平滑
order: 4
preload: [numpy]
forbidden: [sklearn, scipy]
tasks:
  - name: posterior
    points: 4
  - name: smoothed_probability
    points: 3
  - name: word_probabilities
    points: 3
