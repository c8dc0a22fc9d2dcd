title:
  en: Distances
  zh: 距离
order: 1
preload: [numpy]
forbidden: [sklearn, scipy]
tasks:
  - name: euclidean
    points: 2
  - name: manhattan
    points: 2
  - name: minkowski
    points: 3
  - name: pairwise_distances
    points: 3
