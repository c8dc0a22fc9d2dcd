title:
  en: k-nearest neighbours
  zh: k 近邻
order: 2
preload: [numpy]
forbidden: [sklearn, scipy]
zh: |
  k 近邻：先做特征标准化，再找出近邻，最后由它们投票。

  只能使用 NumPy 和标准库。数值输入是由整数或浮点数组成的列表或 NumPy 数组，
  数值最大约为一百万；`p` 是 1 到 10 之间的任意实数。标签是整数或字符串。
  不要修改输入，不要做四舍五入，也不要在多次调用之间保留状态。
tasks:
  - name: zscore_fit
    points: 2
    zh: |
      返回 (mean, scale)。X 有 n 行，它的每一列在两者中各对应一个数。

          mean[j]  = (对所有 i 求和 X[i][j]) / n
          scale[j] = sqrt((对所有 i 求和 (X[i][j] - mean[j]) ** 2) / n)

      这是总体标准差：除以 n，而不是 n - 1。
      常数列的 scale 为 1，这样才能放心地做除数。
      只是接近常数的列（标准差大于 1e-8）仍用它自己的标准差。
    hints:
      - en: A column is one feature. Its mean says where its values lie, and its scale how far they spread.
        zh: 一列就是一个特征。均值表示这些值集中在哪里，scale 表示它们有多分散。
      - en: NumPy's mean and std take an axis, which is the one that disappears. You want one number per column, so the rows must go.
        zh: NumPy 的 mean 和 std 都有 axis 参数，指定的那个轴会被消去。你要的是每列一个数，所以应当消去行。
      - en: Make a float array, take its mean and standard deviation down the columns, then put 1 as the scale of each constant column.
        zh: 先转换成浮点数组，按列求均值和标准差，再把常数列的 scale 换成 1。
  - name: zscore_apply
    points: 1
    zh: |
      用给定的统计量对 X 的各行做标准化，返回的结果与 X 形状相同。

          Z[i][j] = (X[i][j] - mean[j]) / scale[j]

      统计量来自训练数据，而 X 可能是别的数据。
    hints:
      - en: Nothing is learnt here. Test rows are measured with the ruler that was made from the training rows.
        zh: 这一步不学习任何东西：测试数据要用由训练数据定下的那把尺子来量。
      - en: NumPy applies a vector with one number per column to every row. Subtract, then divide, into a new float array.
        zh: 每列一个数的向量会被 NumPy 广播到每一行。先减后除，把结果放进新的浮点数组。
  - name: k_nearest
    points: 3
    zh: |
      返回 X_train 中离点 query 最近的 k 行的下标，由近到远排列。

          d(row, query) = (对所有 j 求和 |row[j] - query[j]| ** p) ** (1 / p)

      距离相同时，下标小的行排在前面。
      不满足 1 <= k <= len(X_train) 时，抛出 ValueError。
      注意：高次幂会使 NumPy 的整数溢出，而且没有任何警告。
    hints:
      - en: Measure the distance from the query to every row, then put the row numbers in order of those distances.
        zh: 先算出查询点到每一行的距离，再按距离给行号排序。
      - en: A stable sort leaves equal distances in their original order. Python's sorted is stable; NumPy's argsort only if you ask for it with its kind argument.
        zh: 稳定排序会让距离相同的行保持原有顺序。Python 的 sorted 是稳定的；NumPy 的 argsort 要通过 kind 参数指定才稳定。
      - en: Check k, compute one distance per row in floats, sort the indices stably, and keep the first k. Put the distances in a helper, since the next task needs them too.
        zh: 检查 k，用浮点数为每一行算出距离，对下标做稳定排序，再取前 k 个。把距离的计算写成辅助函数，下一题还会用到。
  - name: knn_predict
    points: 4
    zh: |
      为 X_test 的每一行返回一个预测标签。

      每一行的 k 个近邻与 k_nearest 的结果相同。每个近邻为自己在 y_train 中的标签投票：

          weights="uniform"    每个近邻计 1 票
          weights="distance"   距离为 d 的近邻计 1 / d 票；但只要有近邻的距离为 0，
                               就只由距离为 0 的近邻投票，每个计 1 票

      总票数最多的标签获胜。票数相同时，取最小的标签。
      直接使用给定的特征，不要在这里做标准化。
    hints:
      - en: Each test row holds an election of its own. Its neighbours are the voters, and their labels the candidates.
        zh: 每个测试样本都单独进行一次投票：近邻是投票人，它们的标签是候选人。
      - en: Decide first how much each neighbour counts. There are three cases, namely uniform weights, some neighbour at distance 0, and 1 / d.
        zh: 先确定每个近邻计多少票。一共有三种情况：等权重、有近邻的距离为 0、按 1 / d 加权。
      - en: For each row, call k_nearest with k and p, and add up the votes in a new dict from label to total. Of the labels with the largest total, take the smallest.
        zh: 对每一行调用 k_nearest（传入 k 和 p），用一个新的字典累计各标签的票数，再从票数最多的标签中取最小的。
