title: {en: The curse of dimensionality, zh: 维度灾难}
summary:
  en: Watch distances grow alike and a KD-tree stop helping as the dimension rises, then try PCA.
  zh: 看维度升高后距离如何趋同、KD 树如何失效，再试试用 PCA 降维。
order: 6
assignments: [kdtree]
preload: [sklearn.datasets, sklearn.decomposition, sklearn.neighbors, sklearn.pipeline]
