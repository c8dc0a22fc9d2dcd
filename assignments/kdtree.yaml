title:
  en: KD-trees
  zh: KD 树
order: 3
preload: [numpy]
forbidden: [sklearn, scipy]
zh: |
  KD 树：不必查看每个点就能找到近邻，并看看维度升高后它为什么会失效。

  只能使用 NumPy 和标准库。点是由整数或浮点数组成的列表或 NumPy 数组，
  数值最大约为一百万。不要修改输入，不要对结果做四舍五入，也不要在多次调用之间保留状态。
tasks:
  - name: build_kdtree
    points: 4
    zh: |
      用 n 个 D 维的点建一棵 KD 树并返回；没有点时返回 None。

      一棵树是一个字典 {"point", "axis", "left", "right"}：

          axis    depth % D
          point   按该轴排序后下标为 n // 2 的点（该轴上取值相同的点顺序不限）
          left    由排在它前面的点建成的树，深度为 depth + 1
          right   由排在它后面的点建成的树，深度为 depth + 1
    hints:
      - en: Each node cuts its points in half along one axis. The two halves are the same problem again, one level deeper.
        zh: 每个结点沿一个轴把点分成两半。这两半又是同样的问题，只是深了一层。
      - en: Sort a copy, since a list's own sort changes the caller's data. Then split by position, so that tied points are not lost.
        zh: 要对副本排序，因为列表自带的 sort 会改动调用者的数据。然后按位置划分，取值相同的点才不会丢失。
      - en: Return None if the length is 0. Otherwise choose the axis, sort on it, keep the middle point, and call yourself on the slices before and after it.
        zh: 长度为 0 时返回 None；否则确定划分轴，按它排序，留下中间的点，再对它前后的两段分别递归。
  - name: kdtree_nearest
    points: 4
    zh: |
      返回树中离 query 最近的点（按欧氏距离）。

      有多个点同样近时，返回其中任意一个。树不为空，形式与 build_kdtree 的结果相同，
      其中每个 "point" 都是列表。它可能是从任意深度开始建的，所以请使用每个结点自己的 "axis"。

      在每个结点上，先搜索 query 所在的一侧。如果划分平面比当前最近点还远，就跳过另一侧：

          |query[axis] - point[axis]| > query 到当前最近点的距离

      在 1,023 个均匀分布的二维点上，每次搜索平均读取的结点必须少于四分之一。
    hints:
      - en: Picture a circle round the query, through the best point so far. Only a side that the circle reaches into can hold a nearer point.
        zh: 以查询点为圆心，画一个经过当前最近点的圆。只有这个圆伸得到的那一侧，才可能有更近的点。
      - en: Every node's own point is a candidate. When you test the plane, compare like with like, so either both distances are squared or neither is.
        zh: 每个结点自己的点都是候选。判断平面时两边要一致：要么都用距离，要么都用距离的平方。
      - en: Write a helper that takes a node and the best point, and returns the new best. It handles None, tries the node's point, searches the near side, and then the far side if the plane is within reach.
        zh: 写一个辅助函数，传入结点和当前最近点，返回新的最近点。它依次处理 None、比较本结点的点、搜索近的一侧，最后在平面足够近时搜索远的一侧。
  - name: distance_contrast
    points: 2
    zh: |
      返回 X 中离 query 最远的一行比最近的一行远出多少（相对值）。

          contrast = (最远距离 - 最近距离) / 最近距离

      距离是欧氏距离，query 不等于任何一行。维数升高时，这个对比度会趋近于 0，
      这就是维度灾难。
    hints:
      - en: No tree is needed. Measure the distance from the query to every row.
        zh: 这里用不到树，直接算出查询点到每一行的距离即可。
      - en: Subtract the query, square, add along each row and take the root. Then you need only the smallest and the largest.
        zh: 减去查询点，平方，在每一行内求和，再开方。之后只需要其中的最小值和最大值。
