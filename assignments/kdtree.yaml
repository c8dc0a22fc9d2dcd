title:
  en: KD-trees
  zh: KD 树
order: 3
preload: [numpy]
forbidden: [sklearn, scipy]
tasks:
  - name: build_kdtree
    points: 4
  - name: kdtree_nearest
    points: 4
  - name: distance_contrast
    points: 2
