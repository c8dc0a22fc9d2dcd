title: {en: A spam filter, zh: 垃圾邮件过滤器}
summary:
  en: Naive Bayes on four, eight and sixteen texts, from a sum by hand to a tuned pipeline.
  zh: 在四条、八条和十六条文本上使用朴素贝叶斯，从手算一直到调参的流水线。
order: 4
assignments: [naive_bayes, nb_variants]
preload: [sklearn.feature_extraction.text, sklearn.model_selection, sklearn.naive_bayes]
