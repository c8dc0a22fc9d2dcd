title:
  en: Multinomial naive Bayes
  zh: 多项式朴素贝叶斯
order: 5
preload: [numpy]
forbidden: [sklearn, scipy]
zh: |
  多项式朴素贝叶斯：从原始文本到各类别的概率。

  只能使用 NumPy 和标准库。一条文本的词是 `text.lower().split()` 的结果。
  数值输入是由整数或浮点数组成的列表或 NumPy 数组。标签是整数或字符串，
  K 个类别始终按标签从小到大排列。共有 n 条文本、V 个词；alpha 大于 0。
  词频可以是 0，也可以是小数；一条文本可能没有任何词，也可能长达数千词。
  不要修改输入，不要对结果做四舍五入，也不要在多次调用之间保留状态。
tasks:
  - name: build_vocabulary
    points: 1
    zh: |
      返回这些文本中所有不同的词，组成排好序的列表。

      一条文本的词是 text.lower().split() 的结果，所以标点仍然连在词上。
    hints:
      - en: A set keeps one copy of each word, however many texts use it.
        zh: 不论一个词在多少条文本中出现，集合都只保留一份。
      - en: Put each text in lower case, split it with no argument, add its tokens to one set, and sort at the very end.
        zh: 把每条文本转成小写，用不带参数的 split 切分，把词加入同一个集合，最后再排序。
  - name: count_words
    points: 1
    zh: |
      返回词表中每个词在每条文本中出现的次数：形状为 (n, V)。

          counts[i][j] = texts[i] 中等于 vocabulary[j] 的词的个数

      各列的顺序与给定的词表一致，不论词表是否排过序。词表之外的词一律忽略。
    hints:
      - en: Count whole tokens, not pieces of the text. "winner" is not an occurrence of "win".
        zh: 要统计的是完整的词，而不是文本片段：winner 不算 win 出现了一次。
      - en: Make a dict from each word to its column. Start from a table of zeros, and add 1 for each token that is in the dict.
        zh: 建一个从词到列号的字典。从全 0 的表开始，每遇到一个字典里有的词，就在对应位置加 1。
  - name: fit_multinomial
    points: 3
    zh: |
      返回 (log_prior, log_likelihood)，形状分别为 (K,) 和 (K, V)，使用自然对数。

      counts 的形状是 (n, V)，每行对应一个标签。类别按标签从小到大排列。
      记 N[c][w] 为类别 c 的所有行中词 w 的总次数：

          log_prior[c]         = ln(类别 c 的行数 / n)
          log_likelihood[c][w] = ln((N[c][w] + alpha) / (N[c] 之和 + alpha * V))

      只要有一个词频为负，就抛出 ValueError。
    hints:
      - en: Training is only counting. The prior counts a class's documents, and the likelihood counts its words.
        zh: 训练其实就是计数：先验数的是各类别的文档，似然数的是各类别的词。
      - en: Look for negative counts before you add anything up. np.unique gives the classes in sorted order, whatever the labels are.
        zh: 在求和之前先检查有没有负的词频。不论标签是什么，np.unique 都会给出排好序的类别。
      - en: For each class, pick its rows with a mask and sum them down the columns. Add alpha, divide by the new sum, and take the logarithm.
        zh: 对每个类别，用布尔掩码选出它的各行并按列求和；加上 alpha，除以新的总和，再取对数。
  - name: log_scores
    points: 1
    zh: |
      返回每条文本对每个类别的对数得分：形状为 (n, K)。

      counts、log_prior、log_likelihood 的形状分别是 (n, V)、(K,) 和 (K, V)。

          scores[i][c] = log_prior[c] + 对所有 w 求和 counts[i][w] * log_likelihood[c][w]
    hints:
      - en: Logarithms turn a product into a sum, so a word that occurs three times adds its log likelihood three times.
        zh: 对数把乘积变成求和，所以一个词出现三次，就要把它的对数似然加三次。
      - en: One matrix product, of shapes (n, V) and (V, K), gives all the sums. Then add the log prior to every row.
        zh: 形状为 (n, V) 和 (V, K) 的两个矩阵相乘，就得到所有的和；再给每一行加上对数先验。
  - name: normalize_log_scores
    points: 2
    zh: |
      把形状为 (n, K) 的对数得分转换成形状为 (n, K) 的概率，每行之和为 1。

          P[i][c] = exp(scores[i][c]) / (对所有 k 求和 exp(scores[i][k]))

      一行接近 -10,000（此时 exp 的结果是 0）而另一行接近 0 时，结果也必须正确；
      同一行的得分相差数千时也是如此。得分也可能是正数。
      给一整行加上同一个数，不会改变该行的概率。
    hints:
      - en: Only the differences within a row matter. The rows [-10000, -10001] and [0, -1] have the same probabilities.
        zh: 起作用的只是同一行内的差：[-10000, -10001] 和 [0, -1] 的概率完全相同。
      - en: Subtract each row's own maximum from it. Its best class then gets exp(0) = 1, so the sum cannot be 0.
        zh: 让每一行减去该行自己的最大值。这样得分最高的类别得到 exp(0) = 1，总和就不会是 0。
      - en: Subtract, take exp, and divide by the row sums. Both the maximum and the sum need axis=1 and keepdims=True.
        zh: 先减，再取 exp，最后除以各行之和。求最大值和求和都要用 axis=1 和 keepdims=True。
  - name: text_probabilities
    points: 2
    zh: |
      训练多项式朴素贝叶斯，返回每条测试文本的 P(类别 | 文本)：形状为 (n, K)。

          词表 -> 词频 -> fit_multinomial -> log_scores -> normalize_log_scores

      类别按标签从小到大排列。词表只能来自训练文本，测试文本中的其他词一律忽略。
      一条测试文本可能长达数千词。
    hints:
      - en: You have written every step already. The model, vocabulary included, must be complete before it sees a test text.
        zh: 每一步你都已经写好了。模型（包括词表）必须在见到任何测试文本之前就训练完毕。
      - en: Build one vocabulary from the training texts, and count both sets of texts with it. Remember to pass alpha on.
        zh: 用训练文本建立唯一的词表，并用它统计训练和测试两组文本。别忘了把 alpha 传下去。
