title:
  en: Bernoulli and Gaussian naive Bayes
  zh: 伯努利与高斯朴素贝叶斯
order: 6
preload: [numpy]
forbidden: [sklearn, scipy]
zh: |
  另外两种朴素贝叶斯：伯努利模型用于“有或无”的数据，高斯模型用于连续的测量值。

  只能使用 NumPy 和标准库。数值输入是由整数或浮点数组成的列表或 NumPy 数组。
  标签是整数或字符串，K 个类别始终按标签从小到大排列。对数均为自然对数。
  不要修改输入，不要对结果做四舍五入，也不要在多次调用之间保留状态。
tasks:
  - name: bernoulli_log_scores
    points: 5
    zh: |
      返回 n 个测试样本对每个类别的伯努利对数得分：形状为 (n, K)。

      在 X_train 和 X_test 中，大于 0 的值都表示该词出现，其余的值都表示未出现。
      alpha > 0：

          prior[c]     = 类别 c 的行数 / 训练集的总行数
          P[c][w]      = (类别 c 中含有词 w 的行数 + alpha) / (类别 c 的行数 + 2 * alpha)
          scores[i][c] = ln prior[c] + 对第 i 行出现的词求和 ln P[c][w]
                                     + 对第 i 行未出现的词求和 ln(1 - P[c][w])

      词可能非常多，以至于各概率的乘积会被舍入为 0。
    hints:
      - en: Each word is a coin that a class tosses once per document. Tails, an absent word, is evidence just as heads is.
        zh: 把每个词看作一枚硬币，每篇文档抛一次。反面（词未出现）和正面一样，都是证据。
      - en: Turn both tables into present or absent first. A class's column sums then say how many of its rows have each word.
        zh: 先把两张表都转换成“出现或未出现”。这样，一个类别的各列之和就是含有每个词的行数。
      - en: For each sorted class, compute the vector P. Choose P or 1 - P for every test entry, take logarithms, sum each row, and add the log prior.
        zh: 按顺序对每个类别算出向量 P。对测试集的每个元素选取 P 或 1 - P，取对数，按行求和，再加上对数先验。
  - name: gaussian_log_scores
    points: 5
    zh: |
      返回 n 个测试样本对每个类别的高斯对数得分：形状为 (n, K)。

      对类别 c 和特征 j，mean 是该类别的均值，var 是该类别的总体方差
      （除以该类别的行数）再原样加上 epsilon。

          prior[c]     = 类别 c 的行数 / 训练集的总行数
          对数密度     = -ln(2 * pi * var) / 2 - (X_test[i][j] - mean) ** 2 / (2 * var)
          scores[i][c] = ln prior[c] + 对所有 j 求和 对数密度

      某个特征在一个类别中可能取值不变；测试样本也可能离某个类别很远，
      以至于密度本身会被舍入为 0。
    hints:
      - en: Each class has one bell curve per feature, described by a mean and a variance from that class's rows alone.
        zh: 每个类别对每个特征都有一条钟形曲线，它的均值和方差只由该类别的样本决定。
      - en: Write the log density directly, as the docstring has it. Calling exp and then log loses distant rows.
        zh: 照文档字符串直接写出对数密度。先 exp 再 log，远处的样本就会下溢。
      - en: For each sorted class, take the mean and variance with axis=0 and add epsilon to the variance. Sum both terms over the features, and add the log prior.
        zh: 按顺序对每个类别用 axis=0 求均值和方差，并给方差加上 epsilon。把两项对所有特征求和，再加上对数先验。
