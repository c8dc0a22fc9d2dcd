title:
  en: Distances
  zh: 距离
order: 1
preload: [numpy]
forbidden: [sklearn, scipy]
zh: |
  距离：两个点相隔多远？

  只能使用 NumPy 和标准库。输入是由整数或浮点数组成的列表或 NumPy 数组，数值最大约为一百万；
  `p` 不超过 10，任务中另有说明时可以是无穷大。不要修改输入，也不要对结果做四舍五入。
tasks:
  - name: euclidean
    points: 2
    zh: |
      返回点 x 与 y 之间的欧氏距离（L2）。

          d = sqrt(对所有 i 求和 (x[i] - y[i]) ** 2)

      x 与 y 长度不同时，抛出 ValueError。
    hints:
      - en: This is Pythagoras' theorem, with one squared side for each coordinate.
        zh: 这就是勾股定理，每个坐标贡献一条边的平方。
      - en: Compare the two lengths first. Neither zip nor NumPy reliably complains when they differ.
        zh: 先比较两个点的长度。长度不同时，zip 和 NumPy 都不一定会报错。
      - en: Turn both points into float arrays, then subtract, square, sum, and take the root last.
        zh: 把两个点都转换成浮点数组，依次相减、平方、求和，最后开方。
  - name: manhattan
    points: 2
    zh: |
      返回点 x 与 y 之间的曼哈顿距离（L1）。

          d = 对所有 i 求和 |x[i] - y[i]|

      x 与 y 长度不同时，抛出 ValueError。
    hints:
      - en: Think of walking along a street grid. Every block counts, whichever way you walk it.
        zh: 想象沿着棋盘状的街道行走：不论朝哪个方向，每走一个街区都要算进去。
      - en: Check the lengths, take the absolute value of each difference, and only then add them up.
        zh: 先检查长度，再对每个差取绝对值，最后才求和。
  - name: minkowski
    points: 3
    zh: |
      返回点 x 与 y 之间的闵可夫斯基距离（Lp），p 为不小于 1 的任意实数。

          d = (对所有 i 求和 |x[i] - y[i]| ** p) ** (1 / p)

      p = math.inf 时，返回最大的 |x[i] - y[i]|。
      p < 1，或 x 与 y 长度不同时，抛出 ValueError。
      注意：高次幂会使 NumPy 的整数溢出，而且没有任何警告。
    hints:
      - en: With p = 1 you should get your Manhattan distance, and with p = 2 your Euclidean one.
        zh: p = 1 时应当得到曼哈顿距离，p = 2 时应当得到欧氏距离。
      - en: There are three cases, in this order. Bad input, then an infinite p, then the formula.
        zh: 依次处理三种情况：不合法的输入、p 为无穷大、一般公式。
      - en: Compute the absolute differences once, as floats. Return their maximum for an infinite p; otherwise raise them to p, sum, and raise the sum to the reciprocal of p.
        zh: 先用浮点数算出各坐标之差的绝对值。p 为无穷大时返回其中的最大值；否则求 p 次方、求和，再对总和开 p 次方。
  - name: pairwise_distances
    points: 3
    zh: |
      返回 A 的每一行到 B 的每一行的闵可夫斯基距离，p 为不小于 1 的有限实数。

          D[i][j] = (对所有 f 求和 |A[i][f] - B[j][f]| ** p) ** (1 / p)

      结果的形状是 (len(A), len(B))。相同的两行距离为 0。
    hints:
      - en: Each entry is one Minkowski distance. The row says which point of A, the column which point of B.
        zh: 每个元素都是一个闵可夫斯基距离：行号对应 A 中的点，列号对应 B 中的点。
      - en: Two nested loops over your minkowski are enough. Remember to pass p on.
        zh: 用两层循环调用你写好的 minkowski 就可以，别忘了把 p 传进去。
      - en: Without loops, give A the shape (n, 1, D) and B the shape (1, m, D). Their difference holds every pair; sum over the last axis.
        zh: 如果不想用循环，可以把 A 变成 (n, 1, D)、把 B 变成 (1, m, D)。两者相减就得到所有点对，再沿最后一个轴求和。
