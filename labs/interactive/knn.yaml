title: {en: kNN lab, zh: kNN 实验室}
summary:
  en: Drag a point, watch its neighbours vote, and see how k, the distance and scaling move the boundary.
  zh: 拖动测试点，看近邻如何投票，再看 k、距离和标准化怎样改变决策边界。
order: 1
assignments: [distances, knn]
