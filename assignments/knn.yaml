title:
  en: k-nearest neighbours
  zh: k 近邻
order: 2
preload: [numpy]
forbidden: [sklearn, scipy]
tasks:
  - name: zscore_fit
    points: 2
  - name: zscore_apply
    points: 1
  - name: k_nearest
    points: 3
  - name: knn_predict
    points: 4
