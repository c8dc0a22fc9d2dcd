id: models
title:
  en: Choosing a model
  zh: 选择模型
order: 7

goals:
  - text:
      en: Match the variant to the data
      zh: 会按数据选贝叶斯变体
    tasks: [bernoulli_log_scores, gaussian_log_scores]
    questions: [which-variant, bernoulli-score, gaussian-density, negative-input]
    lesson: nb_variants#variants
  - text:
      en: Compare the three models
      zh: 会比较三种模型
    questions: [model-type, training-cost, prediction-cost, sparse-text, scale-sensitive]
    lesson: nb_variants#comparison

questions:
  - id: which-variant
    lesson: nb_variants#variants
    type: single
    prompt:
      en: >
        You have three data sets: petal lengths in cm, word counts, and yes-or-no symptoms. Which
        naive Bayes models fit them, in that order?
      zh: 有三份数据：花瓣长度（厘米）、词频、症状的有无。它们依次适合哪种朴素贝叶斯？
    choices:
      - text:
          en: Gaussian, Bernoulli, multinomial
          zh: 高斯、伯努利、多项式
        why:
          en: Bernoulli would discard the counts, and multinomial would ignore a symptom's absence.
          zh: 伯努利模型会丢掉次数，多项式模型则不考虑“没有某症状”这一信息。
      - text:
          en: Multinomial, Gaussian, Bernoulli
          zh: 多项式、高斯、伯努利
        why:
          en: A length is not a count of events, and counts that are mostly 0 are no bell curve.
          zh: 长度不是事件的次数，而大多为 0 的词频也不呈钟形分布。
      - text:
          en: 'Any: only the number of classes matters'
          zh: 都可以，只取决于类别的个数
        why:
          en: All three handle any number of classes. The names describe the features.
          zh: 三者都能处理任意多个类别。它们的名字描述的是特征的分布。
      - text:
          en: Gaussian, multinomial, Bernoulli
          zh: 高斯、多项式、伯努利
        correct: true
    explanation:
      en: >
        The variants differ only in the likelihood: a bell curve for measurements, draws of words
        for counts, and a coin for each yes-or-no feature.
      zh: 三种变体的区别只在似然：连续测量值用正态分布，次数用多项分布，“有或无”用伯努利分布。

  - id: bernoulli-estimate
    lesson: nb_variants#bernoulli
    type: number
    treats: [multinomial-denominator, not-binarized]
    draw:
      n: '[randint(2, 4), randint(0, 1), 0, randint(0, 2), randint(0, 1)]'
      present: 1 + (n[1] > 0) + (n[3] > 0) + (n[4] > 0)
      V: choice([5, 6, 8, 10])
    prompt:
      en: >
        A class has five emails, in which “free” occurs <<n>> times. V = <<V>> and \(\alpha = 1\).
        In the Bernoulli model, what is the probability that “free” is present in this class?
      zh: 某类别有五封邮件，“free”在其中出现的次数是 <<n>>。V = <<V>>，\(\alpha = 1\)。在伯努利模型中，该类邮件含有“free”的概率是多少？
    answer: exp(bernoulli_log_scores([[n[0]], [n[1]], [n[2]], [n[3]], [n[4]]], [0, 0, 0, 0, 0], [[1]])[0][0])
    places: 3
    mistakes:
      - answer: (sum(n) + 1) / 7
        why:
          en: You counted occurrences. Count the emails that have the word.
          zh: 你数的是出现次数，应该数含有该词的邮件数。
      - answer: (present + 1) / (5 + V)
        why:
          en: >
            V belongs to the multinomial model. Here there are two outcomes, present and absent, so
            add 2α.
          zh: 加 V 是多项式模型的做法。这里只有“出现”和“不出现”两种结果，应加 2α。
      - answer: present / 5
        why:
          en: That is the raw share, with no smoothing.
          zh: 这是未经平滑的频率。
    explanation:
      en: |
        The word is present in <<present>> of the 5 emails.
        Each of the two outcomes gains 1.
        \(\frac{<<present>> + 1}{5 + 2} \approx <<round(answer, 3)>>\).
      zh: |
        5 封邮件中有 <<present>> 封含有该词。
        两种结果各加 1。
        \(\frac{<<present>> + 1}{5 + 2} \approx <<round(answer, 3)>>\)。

  - id: bernoulli-score
    lesson: nb_variants#bernoulli
    type: number
    treats: [ignores-absent-words]
    draw:
      a: randint(1, 3)
      b: randint(0, 3)
      rows: '[[a > 0, b > 0], [a > 1, b > 1], [a > 2, b > 2]]'
      p: '[(a + 1) / 5, (b + 1) / 5]'
    prompt:
      en: >
        The vocabulary is (win, team). Of 3 spam emails, “win” is in <<a>> and “team” in <<b>>. With
        \(\alpha = 1\), what is the Bernoulli likelihood of the email “win” in spam, leaving out the
        prior?
      zh: 词表是 (win, team)。3 封垃圾邮件中，含“win”的有 <<a>> 封，含“team”的有 <<b>> 封。取 \(\alpha = 1\)，在伯努利模型中，邮件“win”在垃圾类下的似然（不含先验）是多少？
    answer: exp(bernoulli_log_scores(rows, [1, 1, 1], [[1, 0]])[0][0])
    mistakes:
      - answer: p[0]
        why:
          en: The absence of “team” is evidence too. Multiply by its probability of being absent.
          zh: “team”没有出现也是证据，还要乘以它不出现的概率。
      - answer: p[0] * p[1]
        why:
          en: “team” is absent, so its factor is 1 minus its probability.
          zh: “team”没有出现，它的因子应是 1 减去出现的概率。
    explanation:
      en: |
        “win” is present: \(\frac{<<a>> + 1}{3 + 2} = <<p[0]>>\).
        “team” is absent: \(1 - \frac{<<b>> + 1}{3 + 2} = <<1 - p[1]>>\).
        Their product is <<answer>>.
      zh: |
        “win”出现：\(\frac{<<a>> + 1}{3 + 2} = <<p[0]>>\)。
        “team”不出现：\(1 - \frac{<<b>> + 1}{3 + 2} = <<1 - p[1]>>\)。
        两者相乘得 <<answer>>。

  - id: gaussian-density
    lesson: nb_variants#gaussian
    type: number
    treats: [missing-normalizer, std-not-variance, gaussian_log_scores/sample-std]
    draw:
      m: randint(5, 12)
      s: randint(2, 4)
      gap: randint(1, 5)
      v: s * s
      peak: 1 / sqrt(2 * 3.141592653589793 * v)
    prompt:
      en: >
        In one class a feature has the training values <<m - s>> and <<m + s>>. Using the population
        variance, what is the Gaussian density at <<m + gap>>?
      zh: 某特征在一个类别中的训练值是 <<m - s>> 和 <<m + s>>。使用总体方差，它在 <<m + gap>> 处的高斯概率密度是多少？
    answer: exp(gaussian_log_scores([[m - s], [m + s]], [0, 0], [[m + gap]], 0)[0][0])
    places: 3
    mistakes:
      - answer: exp(-gap * gap / (2 * v))
        why:
          en: You left out the factor in front. It is what makes a wide class pay for its width.
          zh: 你漏掉了前面的归一化系数。正是它使分布越宽的类别密度越低。
      - answer: peak / sqrt(2) * exp(-gap * gap / (4 * v))
        why:
          en: You divided by n − 1 for the variance. Divide by n = 2.
          zh: 你算方差时除以了 n − 1，应除以 n = 2。
      - answer: peak * sqrt(s) * exp(-gap * gap / (2 * s))
        why:
          en: You put the standard deviation where the variance belongs.
          zh: 你在该用方差的地方用了标准差。
    explanation:
      en: |
        The mean is <<m>> and the variance is <<v>>.
        The factor in front is \(1/\sqrt{2 \pi \times <<v>>} \approx <<round(peak, 4)>>\).
        Times \(e^{-<<gap * gap>>/<<2 * v>>}\), that is about <<round(answer, 3)>>.
      zh: |
        均值是 <<m>>，方差是 <<v>>。
        归一化系数是 \(1/\sqrt{2 \pi \times <<v>>} \approx <<round(peak, 4)>>\)。
        再乘以 \(e^{-<<gap * gap>>/<<2 * v>>}\)，约为 <<round(answer, 3)>>。

  - id: own-variance
    lesson: nb_variants#gaussian
    type: single
    treats: [pooled-variance]
    prompt:
      en: >
        Two equally common classes both have mean 0. The narrow one has variance 1 and the wide one
        100. What does Gaussian naive Bayes predict?
      zh: 两个类别一样常见，均值都是 0；窄的一类方差为 1，宽的一类方差为 100。高斯朴素贝叶斯会怎样预测？
    choices:
      - text:
          en: A tie everywhere, as the means are equal
          zh: 处处平局，因为均值相同
        why:
          en: That would follow from one shared variance. Each class keeps its own.
          zh: 两类共用一个方差才会这样，而每一类都有自己的方差。
      - text:
          en: Narrow close to 0, and wide for values far from 0
          zh: 靠近 0 判为窄类，远离 0 判为宽类
        correct: true
      - text:
          en: Wide everywhere, as it covers more values
          zh: 处处判为宽类，因为它覆盖的范围更大
        why:
          en: A density has area 1, so the wide one is lower at the centre.
          zh: 密度曲线下的面积是 1，宽的那条在中心处更低。
      - text:
          en: Narrow everywhere, as its peak is higher
          zh: 处处判为窄类，因为它的峰更高
        why:
          en: It also falls faster. Beyond about 2.2 the wide one is higher.
          zh: 它下降得也更快，超过约 2.2 后宽的那条就更高了。
    explanation:
      en: >
        The model fits a mean and a variance for each class and feature, so spread alone can tell
        classes apart.
      zh: 模型为每个类别的每个特征分别估计均值和方差，所以单凭离散程度也能区分类别。

  - id: gaussian-on-text
    lesson: nb_variants#troubleshooting
    type: single
    treats: [zero-variance]
    prompt:
      en: Gaussian naive Bayes does badly on word counts. Why?
      zh: 高斯朴素贝叶斯在词频数据上效果很差。为什么？
    choices:
      - text:
          en: The counts were not z-scored first, as this model needs
          zh: 没有先对词频做标准化，而这个模型离不开标准化
        why:
          en: It fits each feature's mean and variance itself. Scaling leaves the shape as it was.
          zh: 它自己会估计每个特征的均值和方差，标准化也改变不了分布的形状。
      - text:
          en: It assumes independent words, unlike the multinomial model
          zh: 它假设各词独立，而多项式模型没有这个假设
        why:
          en: Both are naive. They differ in the shape of the likelihood.
          zh: 两者都是“朴素”的，区别在于似然的形式。
      - text:
          en: Counts are mostly 0, so variances are tiny and bell curves fit badly
          zh: 词频大多是 0，方差极小，正态分布很不合适
        correct: true
      - text:
          en: It needs a covariance matrix, which is too large here
          zh: 它需要完整的协方差矩阵，而词表太大，存不下
        why:
          en: Being naive, it keeps only one variance for each feature and class.
          zh: 正因为“朴素”，它对每类的每个特征只保存一个方差。
    explanation:
      en: >
        A word that a class never used has variance 0, kept usable only by a small epsilon, so one
        occurrence all but vetoes the class. Use the multinomial or Bernoulli model.
      zh: 某类从未用过的词方差为 0，全靠加一个很小的 epsilon 才能计算，于是它只要出现一次就几乎否决了该类。应改用多项式或伯努利模型。

  - id: negative-input
    lesson: nb_variants#variants
    type: single
    treats: [fit_multinomial/missing-validation]
    prompt:
      en: You z-score word counts, and multinomial naive Bayes refuses them. What should you do?
      zh: 你对词频做了 z-score 标准化，多项式朴素贝叶斯却报错了。该怎么办？
    choices:
      - text:
          en: Give it the raw counts instead, or their TF-IDF weights
          zh: 改用原始词频或 TF-IDF 权重
        correct: true
      - text:
          en: Take the absolute values of the z-scores
          zh: 对标准化后的值取绝对值
        why:
          en: That hides the error, and makes an absent word look like a present one.
          zh: 这只是掩盖了报错，还会让没出现的词看起来像出现过。
      - text:
          en: Round the z-scores, since it needs whole numbers
          zh: 把标准化后的值取整，因为它只接受整数
        why:
          en: Fractions are accepted. It is the negative values that are not.
          zh: 小数是可以的，不能接受的是负数。
      - text:
          en: Raise α until the smoothed counts are all positive
          zh: 增大 α，直到平滑后的次数都为正
        why:
          en: α is for unseen words. It cannot turn z-scores back into counts.
          zh: α 是为没见过的词准备的，不能把标准化值变回次数。
    explanation:
      en: >
        The model adds up its inputs as amounts of each word, and no word occurs −0.7 times.
        Centring makes every below-average count negative.
      zh: 模型把输入当作每个词的“用量”来累加，而一个词不可能出现 −0.7 次。减去均值后，所有低于平均的词频都成了负数。

  - id: model-type
    lesson: nb_variants#comparison
    type: single
    prompt:
      en: >
        Which model is generative: it fits a distribution to the features of each class, and could
        draw new rows from it?
      zh: 哪个模型是生成式的，即为每一类的特征拟合一个分布，并能从中生成新样本？
    choices:
      - text:
          en: Logistic regression, as it gives probabilities
          zh: 逻辑回归，因为它输出概率
        why:
          en: 'It is discriminative: it fits the probability of the class directly.'
          zh: 它是判别式模型，直接拟合类别的概率。
      - text:
          en: kNN, as it keeps each class's rows
          zh: kNN，因为它保存了每一类的样本
        why:
          en: 'It is instance-based: it stores rows and fits no distribution.'
          zh: 它是基于实例的方法，只存样本，不拟合分布。
      - text:
          en: All three, as all of them learn from labels
          zh: 三者都是，因为都从标签中学习
        why:
          en: All three classify, but only one fits the likelihood of the features.
          zh: 三者都能分类，但只有一个对特征的似然建模。
      - text:
          en: Naive Bayes, as it fits the likelihoods
          zh: 朴素贝叶斯，因为它拟合似然
        correct: true
    explanation:
      en: >
        Naive Bayes fits \(P(x \mid c)\) and \(P(c)\). Logistic regression fits \(P(c \mid x)\). kNN
        fits nothing, and consults its stored rows.
      zh: 朴素贝叶斯拟合 \(P(x \mid c)\) 和 \(P(c)\)；逻辑回归拟合 \(P(c \mid x)\)；kNN 什么都不拟合，只查阅存下的样本。

  - id: training-cost
    lesson: nb_variants#comparison
    type: single
    prompt:
      en: Put the models in order of training cost, cheapest first. kNN uses no tree.
      zh: 把三种模型按训练开销从小到大排列（kNN 不建树）。
    choices:
      - text:
          en: Naive Bayes, logistic regression, kNN
          zh: 朴素贝叶斯、逻辑回归、kNN
        why:
          en: kNN is slow when it predicts. Its training only keeps the data.
          zh: kNN 慢在预测，它的训练只是存下数据。
      - text:
          en: kNN, naive Bayes, logistic regression
          zh: kNN、朴素贝叶斯、逻辑回归
        correct: true
      - text:
          en: kNN, logistic regression, naive Bayes
          zh: kNN、逻辑回归、朴素贝叶斯
        why:
          en: Naive Bayes counts in one pass, while logistic regression makes many.
          zh: 朴素贝叶斯扫一遍数据就数完了，逻辑回归却要迭代很多遍。
      - text:
          en: Logistic regression, naive Bayes, kNN
          zh: 逻辑回归、朴素贝叶斯、kNN
        why:
          en: 'A small model is not a cheap fit: its weights are found by iteration.'
          zh: 模型小不等于训练快，它的权重要靠迭代才能求出。
    explanation:
      en: >
        Keeping the data is \(O(1)\), one pass of counting is \(O(N D)\), and T passes of
        optimisation are \(O(N D T)\).
      zh: 存下数据是 \(O(1)\)，数一遍是 \(O(N D)\)，迭代优化 T 轮是 \(O(N D T)\)。

  - id: prediction-cost
    lesson: nb_variants#comparison
    type: single
    prompt:
      en: >
        The training set grows a hundredfold, with the same features and classes. Whose predictions
        get much slower?
      zh: 特征和类别不变，训练集扩大到一百倍。谁的预测会明显变慢？
    choices:
      - text:
          en: Those of kNN and naive Bayes
          zh: kNN 和朴素贝叶斯
        why:
          en: Naive Bayes keeps a table of K by D numbers, however many rows went into it.
          zh: 不论用了多少样本，朴素贝叶斯只保留一张 K × D 的表。
      - text:
          en: Those of logistic regression alone
          zh: 只有逻辑回归
        why:
          en: Its training gets slower. A prediction is still one weighted sum.
          zh: 变慢的是它的训练，预测仍只是一次加权求和。
      - text:
          en: Those of all three
          zh: 三者都会
        why:
          en: Two of them discard the rows once they are fitted.
          zh: 其中两个模型训练完就不再需要样本了。
      - text:
          en: Those of kNN alone
          zh: 只有 kNN
        correct: true
    explanation:
      en: >
        One prediction costs \(O(N D)\) for kNN, \(O(K D)\) for naive Bayes and \(O(D)\) for
        two-class logistic regression. Only the first has N in it.
      zh: 预测一次，kNN 是 \(O(N D)\)，朴素贝叶斯是 \(O(K D)\)，二分类逻辑回归是 \(O(D)\)。只有第一个含 N。

  - id: sparse-text
    lesson: nb_variants#comparison
    type: single
    prompt:
      en: >
        You have 2,000 labelled emails as counts of 50,000 words, nearly all 0. Which is the
        soundest first model?
      zh: 有 2000 封带标签的邮件，表示为 50000 个词的词频，其中绝大多数是 0。首先该试哪个模型？
    choices:
      - text:
          en: Multinomial naive Bayes on the counts
          zh: 直接用词频的多项式朴素贝叶斯
        correct: true
      - text:
          en: Euclidean kNN on the raw counts
          zh: 直接用词频的欧氏距离 kNN
        why:
          en: Most pairs share few words, so the distance mostly measures length.
          zh: 大多数邮件之间没几个共同的词，距离主要反映的是邮件长短。
      - text:
          en: kNN with a KD-tree, to cope with the size
          zh: 用 KD 树来应对规模的 kNN
        why:
          en: The tree finds the same poor neighbours, and cannot prune in so many dimensions.
          zh: 树找到的还是那些不可靠的近邻，而且维度这么高根本无法剪枝。
      - text:
          en: Gaussian naive Bayes on z-scored counts
          zh: 用标准化词频的高斯朴素贝叶斯
        why:
          en: Centring destroys the sparsity, and the counts are still no bell curve.
          zh: 减去均值会破坏稀疏性，词频也依然不呈钟形分布。
    explanation:
      en: >
        It estimates one number for each word and class, and touches only the words that occur.
        Regularised logistic regression also does well on such data.
      zh: 它对每类的每个词只估计一个数，而且只需处理出现过的词。带正则化的逻辑回归在这类数据上也表现很好。

  - id: scale-sensitive
    lesson: nb_variants#comparison
    type: multiple
    prompt:
      en: >
        You multiply one feature by 1,000 and fit again. Whose predictions can change? Ignore any
        epsilon added to a variance.
      zh: 把某个特征乘以 1000 后重新训练。哪些模型的预测可能改变？（忽略加在方差上的 epsilon。）
    choices:
      - text:
          en: kNN with Euclidean distance
          zh: 使用欧氏距离的 kNN
        correct: true
      - text:
          en: Logistic regression with an L2 penalty
          zh: 带 L2 正则化的逻辑回归
        correct: true
      - text:
          en: Gaussian naive Bayes with fitted variances
          zh: 自行估计方差的高斯朴素贝叶斯
        why:
          en: >
            Its mean and deviation scale with the feature, and every class's density changes by the
            same factor.
          zh: 均值和标准差会随特征同比例变化，各类的密度只差同一个倍数。
      - text:
          en: Bernoulli naive Bayes on “above 0 or not”
          zh: 只看“是否大于 0”的伯努利朴素贝叶斯
        why:
          en: A positive factor does not change which values are above 0.
          zh: 乘以正数不会改变哪些值大于 0。
    explanation:
      en: >
        The feature takes over kNN's distance. In logistic regression it needs a far smaller weight,
        and so escapes the penalty.
      zh: 这个特征会主导 kNN 的距离；在逻辑回归中，它只需很小的权重，从而躲过了正则化的惩罚。

cards:
  - id: variants-card
    front:
      en: Which naive Bayes model goes with which data?
      zh: 三种朴素贝叶斯各适合什么数据？
    back:
      en: Gaussian for measurements, multinomial for counts, Bernoulli for present or absent.
      zh: 高斯适合连续测量值，多项式适合次数，伯努利适合“有或无”。

  - id: absent-card
    front:
      en: How do the Bernoulli and multinomial models treat an absent word?
      zh: 伯努利模型和多项式模型怎样对待没出现的词？
    back:
      en: Bernoulli multiplies by 1 − P. Multinomial gives it no factor at all.
      zh: 伯努利模型要乘以 1 − P；多项式模型则完全不计。

  - id: costs-card
    front:
      en: What do training and one prediction cost in kNN, naive Bayes and logistic regression?
      zh: kNN、朴素贝叶斯、逻辑回归的训练和单次预测开销各是多少？
    back:
      en: >
        Training: \(O(1)\), \(O(N D)\), and \(O(N D)\) per iteration. Prediction: \(O(N D)\),
        \(O(K D)\), \(O(D)\).
      zh: 训练：\(O(1)\)、\(O(N D)\)、每轮迭代 \(O(N D)\)。预测：\(O(N D)\)、\(O(K D)\)、\(O(D)\)。

  - id: negative-card
    front:
      en: Why not z-score the input of multinomial naive Bayes?
      zh: 为什么多项式朴素贝叶斯的输入不能做 z-score 标准化？
    back:
      en: It reads its inputs as counts, and z-scores can be negative.
      zh: 它把输入当作次数，而标准化后的值可能为负。
