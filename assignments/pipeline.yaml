title:
  en: Pipelines without leakage
  zh: 没有数据泄漏的流水线
order: 7
preload:
  - numpy
  - scipy.sparse
  - scipy.spatial.distance
  - scipy.special
  - scipy.stats
  - sklearn.feature_extraction.text
  - sklearn.metrics
  - sklearn.model_selection
  - sklearn.naive_bayes
  - sklearn.neighbors
  - sklearn.pipeline
  - sklearn.preprocessing
seconds: 5
megabytes: 3072
zh: |
  诚实的评估：包括预处理在内，一切都只从训练行中学习。

  可以使用 scikit-learn 和 SciPy。向量化器、标准化器、模型和分词都采用 scikit-learn 的默认设置。
  每个函数都会拿到全部数据，因此有可能发生数据泄漏，请务必避免。

  X、y 和 labels 是 NumPy 数组，texts 是列表，其中的文本可能很长。
  文本的标签是 0 和 1，每次拟合时两种都会出现。

  train 和 test 是互不相交的行号数组（NumPy 数组），不一定有序，也不一定覆盖所有行；
  结果的顺序与它们一致。folds 是由 (fit, validate) 下标数组构成的列表，
  格式与 scikit-learn 的 `cv=` 相同：各折的验证行（validate）合起来恰好覆盖每一行一次，
  大小可以不同；拟合行（fit）不一定包含其余的所有行。
  不要修改输入，不要对结果做四舍五入，也不要在调用之间保留状态。
tasks:
  - name: scale_split
    points: 1
    zh: |
      返回 (Z_train, Z_test)：经过 z 分数标准化的 X[train] 和 X[test]。

          Z = (各行 - X[train] 的均值) / X[train] 的总体标准差

      统计量按列计算。与 StandardScaler 一样，在训练行中取值恒定的列除以 1。
    hints:
      - en: The test rows stand for data that has not arrived yet, so no statistic may depend on them.
        zh: 测试行代表还没有到来的数据，所以任何统计量都不能依赖它们。
      - en: Select the training rows first. Fit one scaler on them, once, and transform both parts with it.
        zh: 先取出训练行，在上面拟合一个标准化器（只拟合这一次），再用它变换两部分数据。
  - name: vectorize_split
    points: 1
    zh: |
      返回 (vocabulary, train_counts, test_counts)，与默认的 CountVectorizer 得到的一致。

      词表是训练文本中所有词排序后的列表。一个词是连续两个或更多的字母、数字或下划线，
      并转换成小写。计数矩阵可以是稠密的或稀疏的：每个下标一行，词表中的每个词一列。
    hints:
      - en: The vocabulary is something that is learnt. A word that only a test text has gets no column.
        zh: 词表也是学出来的。只在测试文本中出现的词没有对应的列。
      - en: A list cannot be indexed by an array, so pick the texts one index at a time.
        zh: 列表不能用数组做下标，需要按下标逐条取出文本。
      - en: Use one CountVectorizer. Fit it on the training texts, only transform the test texts, and ask it for its feature names.
        zh: 只用一个 CountVectorizer：在训练文本上拟合，对测试文本只做变换，再向它要特征名。
  - name: text_pipeline
    points: 1
    zh: |
      返回一个新的、未拟合的模型，它直接接受原始文本。

          文本 -> 词频（CountVectorizer）-> 使用这个 alpha 的 MultinomialNB

      只要带有 fit(texts, labels)、predict(texts) 和 predict_proba(texts) 方法，任何对象都可以。
      它只在 fit 时学习，每次 fit 都从头开始。predict 为每条文本给出一个标签，
      predict_proba 为每条文本给出一行 [P(标签 0), P(标签 1)]。
    hints:
      - en: When the vectoriser and the classifier are one object, a single fit trains both on the same rows.
        zh: 把向量化器和分类器合成一个对象，一次 fit 就能让两者在同样的行上训练。
      - en: Chain the two steps in a scikit-learn Pipeline. Create both inside the function, pass alpha on, and fit nothing.
        zh: 用 scikit-learn 的 Pipeline 把两步串起来。两步都在函数内部创建，传入 alpha，不要拟合。
  - name: out_of_fold_probabilities
    points: 2
    zh: |
      按 texts 的顺序返回每条文本的 P(标签 1)，形状是 (len(texts),)。

      对 folds 中的每一组 (fit, validate)，只用 fit 行训练 text_pipeline 的模型（包括词表），
      再用它给 validate 行打分。
    hints:
      - en: Each text is scored by a model that knows neither its label nor its words.
        zh: 给每条文本打分的模型，既不知道它的标签，也没见过它的词。
      - en: Make a result array with one place per text. In each fold, fit a new pipeline on the raw fit texts.
        zh: 先建一个结果数组，每条文本占一个位置。在每一折里，用原始的拟合文本训练一条新的流水线。
      - en: Take the column of label 1 from predict_proba, and store it at the validate indices instead of appending it.
        zh: 从 predict_proba 中取出标签 1 那一列，存到 validate 下标对应的位置，而不是追加到末尾。
  - name: tune_knn
    points: 3
    zh: |
      用交叉验证为“先标准化、再 kNN”的模型选择 k 和加权方式。

      folds 中的下标是 X[train] 内部的位置。按 ks 的顺序尝试每个 k，
      对每个 k 先试 "uniform"，再试 "distance"。在每一折里，都用拟合行重新拟合
      标准化器（StandardScaler）和分类器（KNeighborsClassifier）。如果你自己实现这两步：
      按 scale_split 的方式标准化，使用欧氏距离 d，"distance" 的投票权重是 1 / d，
      平票时取最小的标签。标签是整数或字符串。

          一组参数的得分 = 它在各折验证行上的准确率的简单平均

      得分最高的第一组参数胜出。用它在整个 X[train] 上重新拟合，再预测 X[test]。
      返回 {"k", "weights", "cv_accuracy", "predictions"}。
    hints:
      - en: A fold is a rehearsal of the test, so its validate rows must be new to the scaler too. The test rows play no part until the last line.
        zh: 每一折都是测试的预演，所以验证行对标准化器来说也必须是没见过的。测试行要到最后一步才用到。
      - en: Select X[train] and y[train] first, since the folds count within them. Put the scaler and the classifier in one Pipeline.
        zh: 先取出 X[train] 和 y[train]，因为各折的下标是相对于它们的。把标准化器和分类器放进同一条 Pipeline。
      - en: Give that pipeline and the folds to GridSearchCV. Or loop over the settings, replace the best only on a strictly higher mean, and fit the winner once more.
        zh: 把这条流水线和 folds 交给 GridSearchCV；也可以自己遍历各组参数，只在平均分严格更高时更新最优，最后用胜出的参数再拟合一次。
  - name: tune_spam
    points: 2
    zh: |
      用交叉验证为 text_pipeline 选择 alpha。

      folds 中的下标是训练文本内部的位置。按 alphas 的顺序尝试每个 alpha。
      在每一折里，都用拟合行重新拟合词表和模型。每折的验证行中都有标签为 1 的文本，
      所以即使没有文本被预测为 1，F1 也有定义。

          标签 1 的 F1      = 2 TP / (2 TP + FP + FN)
          一个 alpha 的得分 = 它在各折验证行上的 F1 的简单平均

      得分最高的第一个 alpha 胜出。用它在全部训练文本上重新拟合，再预测测试文本。
      返回 {"alpha", "cv_f1", "predictions"}。
    hints:
      - en: This is the search of tune_knn, with the vocabulary in place of the scaler and F1 in place of accuracy.
        zh: 这和 tune_knn 的搜索一样，只是标准化器换成了词表，准确率换成了 F1。
      - en: Search over your text_pipeline on the raw training texts. Counting the words before the search would leak.
        zh: 在原始的训练文本上对 text_pipeline 做搜索。如果在搜索之前就统计词频，就会发生泄漏。
      - en: GridSearchCV scores by accuracy unless you name F1. It calls a step's parameter by the step's name, two underscores and the parameter's name.
        zh: 不指定 F1 时，GridSearchCV 默认按准确率打分。流水线中某一步的参数名写作“步骤名 + 两个下划线 + 参数名”。
