title:
  en: Bernoulli and Gaussian naive Bayes
  zh: 伯努利与高斯朴素贝叶斯
order: 6
preload: [numpy]
forbidden: [sklearn, scipy]
tasks:
  - name: bernoulli_log_scores
    points: 5
  - name: gaussian_log_scores
    points: 5
