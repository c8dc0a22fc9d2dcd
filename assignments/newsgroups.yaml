title:
  en: Topic classification
  zh: 主题分类
order: 8
preload:
  - numpy
  - scipy.sparse
  - scipy.special
  - scipy.stats
  - sklearn.feature_extraction.text
  - sklearn.metrics
  - sklearn.model_selection
  - sklearn.naive_bayes
  - sklearn.pipeline
  - sklearn.preprocessing
seconds: 5
zh: |
  主题分类：用 TF-IDF 和朴素贝叶斯做预测，再评价这些预测。

  可以使用 scikit-learn 和 SciPy，均采用默认设置。标签是整数或字符串。
  不要修改输入，不要对结果做四舍五入，也不要在调用之间保留状态。
tasks:
  - name: topic_probabilities
    points: 4
    zh: |
      返回每条测试文本的 P(主题 | 文本)，形状是 (len(test), K)。

          文本 -> TF-IDF 权重（TfidfVectorizer）-> 使用这个 alpha 的 MultinomialNB

      texts 是列表，targets 是 NumPy 数组。train 和 test 是互不相交的行号数组（NumPy 数组），
      不一定有序，也不一定覆盖所有行；结果的顺序与 test 一致。
      各列是训练行中出现的 K 个主题，按从小到大排列。词表、IDF 权重和模型都只能从训练行中学习。
    hints:
      - en: Three things are learnt here. They are the vocabulary, the IDF weights and the model, and none may see a test text.
        zh: 这里要学习三样东西：词表、IDF 权重和模型，它们都不能见到测试文本。
      - en: Pick the training texts and the test texts first, one index at a time, and only then vectorise.
        zh: 先按下标逐条取出训练文本和测试文本，然后才做向量化。
      - en: Chain TfidfVectorizer and MultinomialNB in a pipeline, fit it on the training part, and ask it for the probabilities of the test part.
        zh: 把 TfidfVectorizer 和 MultinomialNB 串成流水线，在训练部分上拟合，再求测试部分的概率。
  - name: confusion_counts
    points: 3
    zh: |
      返回 K 个标签的混淆矩阵，形状是 (K, K)。

          counts[i][j] = 真实标签是 labels[i]、预测标签是 labels[j] 的行数

      参数是列表或 NumPy 数组。labels 包含所有出现过的标签，顺序任意，也可以包含没出现过的标签。
    hints:
      - en: Each pair of a true and a predicted label adds 1 to one cell. The right predictions land on the diagonal.
        zh: 每一对真实标签和预测标签都让一个格子加 1，预测正确的落在对角线上。
      - en: Map each label to its position in labels. Start from a K by K table of zeros and walk through the pairs.
        zh: 先建立从标签到它在 labels 中位置的映射，再从 K × K 的全零表格开始，逐对累加。
  - name: brier_score
    points: 3
    zh: |
      返回 n 行概率的 Brier 分数：0 最好，2 最差。

          truth[i][c] = y_true[i] 是 labels[c] 时为 1，否则为 0
          分数        = (对所有 i 和 c 求和 (probabilities[i][c] - truth[i][c]) ** 2) / n

      参数是列表或 NumPy 数组。各列与 labels 对应；labels 的顺序任意，也可以包含没出现过的标签。
      即使只有两个类别，也不要把分数除以 2。
    hints:
      - en: A perfect row has 1 for the true label and 0 elsewhere. The score is the mean squared distance from that row.
        zh: 完美的一行在真实标签处是 1，其余都是 0。这个分数就是各行到完美行的距离平方的平均值。
      - en: Build the truth table by comparing each true label with every entry of labels. Subtract, square, sum each row, then average the rows.
        zh: 把每个真实标签与 labels 的每一项比较，得到 truth 表；然后相减、平方、按行求和，再对各行取平均。
