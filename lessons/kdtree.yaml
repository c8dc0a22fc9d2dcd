order: 3
quizzes: [kdtree]
tasks:
  build: [build_kdtree]
  search: [kdtree_nearest]
  curse: [distance_contrast]
mistakes:
  search: [kdtree_nearest/skips-nearest]
  curse: [distance_contrast/skips-nearest, distance_contrast/missing-root]
