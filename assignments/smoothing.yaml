title:
  en: Bayes' rule and smoothing
  zh: 贝叶斯公式与平滑
order: 4
preload: [numpy]
forbidden: [sklearn, scipy]
zh: |
  贝叶斯公式与平滑：从词频得到永不为零的概率。

  只能使用 NumPy 和标准库。输入是由整数或浮点数组成的列表或 NumPy 数组。
  共有 K 个类别，词表中有 V 个词；词频可以是 0，也可以是小数。
  不要修改输入，不要对结果做四舍五入，也不要在多次调用之间保留状态。
tasks:
  - name: posterior
    points: 4
    zh: |
      返回每个类别的后验 P(类别 | 观察到的词)：形状为 (K,)，总和为 1。

      priors 的形状是 (K,)。likelihoods[c][j] 是 P(观察到的第 j 个词 | 类别 c)。

          score[c]     = priors[c] * (对所有 j 求积 likelihoods[c][j])
          posterior[c] = score[c] / (所有 score 之和)

      某个类别的得分可能是 0，也可能非常接近 0。
      所有类别的得分都恰好为 0 时，抛出 ValueError。
    hints:
      - en: A class's score is the chance of that class and all the words together. The posterior is its share of all the scores.
        zh: 一个类别的得分，是该类别与所有这些词同时出现的概率；后验就是它在全部得分中所占的比例。
      - en: Work in two passes. You need every class's score before you can divide any of them.
        zh: 分两步计算：先算出所有类别的得分，然后才能做除法。
      - en: Multiply along each row of likelihoods, then by the priors. Sum the scores, raise the error if that sum equals 0, and otherwise divide by it.
        zh: 把 likelihoods 的每一行连乘，再乘以先验。对得分求和：和等于 0 就抛出异常，否则用各得分除以它。
  - name: smoothed_probability
    points: 3
    zh: |
      某类别共有 total 个词，其中某个词出现了 count 次。返回平滑后的 P(词 | 类别)。

          P = (count + alpha) / (total + alpha * vocab_size)

      alpha = 1 是拉普拉斯平滑，alpha = 0 表示不做平滑。alpha < 0 时，抛出 ValueError。
    hints:
      - en: Pretend that every word of the vocabulary was seen alpha more times. By how much does the total grow?
        zh: 假设词表中的每个词都多出现了 alpha 次，那么总词数增加了多少？
      - en: Reject a negative alpha first, but let 0 through. Then write one fraction, with parentheses round its top and its bottom.
        zh: 先拒绝负的 alpha，但要允许 0。然后写出一个分式，分子和分母各加一对括号。
  - name: word_probabilities
    points: 3
    zh: |
      返回每个类别、每个词平滑后的 P(词 | 类别)：形状为 (K, V)。

      counts[c][w] 是词 w 在类别 c 中出现的次数，alpha >= 0。

          P[c][w] = (counts[c][w] + alpha) / (第 c 行之和 + alpha * V)

      V 是列数，即使某个类别从未用过其中的一些词也是如此。
    hints:
      - en: Each row is one class, smoothed on its own, and must sum to 1 afterwards.
        zh: 每一行是一个类别，各自单独平滑；平滑之后每行之和必须是 1。
      - en: You can call your smoothed_probability for each entry, with that row's sum as the total and the number of columns as V.
        zh: 可以对每个元素调用你写好的 smoothed_probability：total 是该行之和，V 是列数。
      - en: Without loops, add alpha to a new float array and divide by its row sums. keepdims=True keeps those sums as a column.
        zh: 如果不想用循环，可以先加上 alpha 得到一个新的浮点数组，再除以各行之和。用 keepdims=True 让行和保持为一列。
