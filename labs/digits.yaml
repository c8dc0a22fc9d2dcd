title: {en: Handwritten digits, zh: 手写数字}
summary:
  en: Choose k by grid search, and compare scaling inside the folds, before them, and not at all.
  zh: 用网格搜索选择 k，并比较折内标准化、先标准化再分折和不做标准化三种做法。
order: 3
assignments: [pipeline]
preload:
  - sklearn.datasets
  - sklearn.model_selection
  - sklearn.neighbors
  - sklearn.pipeline
