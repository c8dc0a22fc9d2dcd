title: {en: Newsgroup topics, zh: 新闻组主题分类}
summary:
  en: Classify posts with TF-IDF and multinomial naive Bayes, then check the model's confidence.
  zh: 用 TF-IDF 和多项式朴素贝叶斯给帖子分类，再检验模型的置信度是否可信。
order: 5
assignments: [newsgroups]
preload: [rjieba, sklearn.calibration, sklearn.feature_extraction.text, sklearn.naive_bayes]
sample:
  name: synthetic_posts
  note:
    en: The built-in posts are synthetic, and far tidier than real ones.
    zh: 内置的帖子是合成数据，比真实的帖子规整得多。
  reader: posts.py
  download: posts.py
