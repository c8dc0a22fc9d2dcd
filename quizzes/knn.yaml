id: knn
title:
  en: How kNN decides
  zh: kNN 如何做判断
order: 2

goals:
  - text:
      en: Explain lazy learning and k
      zh: 理解懒惰学习和 k 的作用
    questions: [lazy, non-parametric, k-one, k-all, choose-k, odd-k]
    lesson: knn#lazy
  - text:
      en: Find neighbours and vote
      zh: 会找近邻并投票
    tasks: [k_nearest, knn_predict]
    questions: [kth-neighbour, weighted-vote, zero-distance, tied-vote]
    lesson: knn#neighbours

questions:
  - id: lazy
    lesson: knn#lazy
    type: single
    prompt:
      en: kNN is called a lazy learner. What does it do when you call fit?
      zh: kNN 被称为“懒惰学习”。调用 fit 时，它做了什么？
    choices:
      - text:
          en: It averages each class, to compare new points with those centres
          zh: 求出每个类别的均值，以便拿新样本与这些中心比较
        why:
          en: That is the nearest-centroid classifier. kNN compares a query with single rows.
          zh: 那是最近质心分类器。kNN 是拿查询点与一个个样本比较。
      - text:
          en: It groups the rows into k clusters and gives each cluster a label
          zh: 把样本聚成 k 个簇，再给每个簇贴上标签
        why:
          en: That is k-means, whose k counts clusters. In kNN, k counts neighbours.
          zh: 那是 k-means，它的 k 是簇的个数；kNN 的 k 是近邻的个数。
      - text:
          en: It stores the labelled rows and leaves the work until prediction
          zh: 只是存下带标签的样本，计算留到预测时再做
        correct: true
      - text:
          en: It finds the k neighbours of every row, ready for later
          zh: 提前找好每个样本的 k 个近邻，留待以后使用
        why:
          en: The neighbours that matter are the query's, and the query is not known yet.
          zh: 有用的是查询点的近邻，而训练时还不知道查询点是什么。
    explanation:
      en: >
        Training is nearly free because nothing is summarised. The price is paid by each prediction,
        which searches the stored rows.
      zh: 训练时不做任何归纳，所以几乎没有开销；代价是每次预测都要在存下的样本中搜索。

  - id: non-parametric
    lesson: knn#lazy
    type: single
    prompt:
      en: In what sense is kNN non-parametric?
      zh: 为什么说 kNN 是“非参数”模型？
    choices:
      - text:
          en: It assumes no fixed form, and the model grows with the data
          zh: 它不假定固定的函数形式，模型随数据一起变大
        correct: true
      - text:
          en: It has no settings, so there is nothing for you to tune
          zh: 它没有任何设置项，所以不需要调参
        why:
          en: k, the distance and the weighting are hyperparameters, and all three matter.
          zh: k、距离度量和加权方式都是超参数，而且都很重要。
      - text:
          en: It assumes nothing, so any features will do
          zh: 它不做任何假设，所以用什么特征都行
        why:
          en: >
            It does assume that nearby points have similar labels. Bad features or scales break
            that.
          zh: 它假设相近的点标签也相近。特征或尺度不合适，这个假设就不成立。
      - text:
          en: It needs no labels, and finds the classes by itself
          zh: 它不需要标签，能自己发现类别
        why:
          en: 'The neighbours vote with their labels: kNN is supervised.'
          zh: 近邻是用自己的标签来投票的，kNN 属于监督学习。
    explanation:
      en: >
        A linear model has a set number of weights however many rows it sees. In kNN the rows are
        the model.
      zh: 无论样本有多少，线性模型的权重个数都是固定的；而 kNN 的模型就是样本本身。

  - id: k-one
    lesson: knn#choose-k
    type: single
    prompt:
      en: You set k = 1 on data in which a few labels are wrong. What is the decision boundary like?
      zh: 数据中有少量标签是错的，你取 k = 1。决策边界会是什么样？
    choices:
      - text:
          en: Smooth, with high bias and low variance
          zh: 平滑，偏差高、方差低
        why:
          en: That is a large k, where many votes average the noise away.
          zh: 那是 k 很大的情形：票数多，噪声被平均掉了。
      - text:
          en: Jagged, with high bias and low variance
          zh: 曲折破碎，偏差高、方差低
        why:
          en: A boundary that moves whenever one row changes is the very picture of high variance.
          zh: 改动一个样本边界就跟着变，这正是方差高的表现。
      - text:
          en: Straight, since only one neighbour counts
          zh: 一条直线，因为只看一个近邻
        why:
          en: Each query has its own nearest row, so the boundary is made of many small pieces.
          zh: 每个查询点各有自己的最近邻，所以边界由许多小段拼成。
      - text:
          en: Jagged, with low bias and high variance
          zh: 曲折破碎，偏差低、方差高
        correct: true
    explanation:
      en: >
        Every row rules its own patch of space, a mislabelled row too. So k = 1 follows the noise:
        it overfits.
      zh: 每个样本都独占周围的一小块区域，标错的样本也不例外。所以 k = 1 会跟着噪声走，也就是过拟合。

  - id: k-all
    lesson: knn#choose-k
    type: single
    prompt:
      en: >
        The training set has 60 cats and 40 dogs. With k = 100 and equal votes, what is predicted
        for a point deep among the dogs?
      zh: 训练集中有 60 只猫、40 只狗。取 k = 100、等权投票，位于狗群深处的点会被预测成什么？
    choices:
      - text:
          en: Dog, as its nearest rows are dogs
          zh: 狗，因为离它最近的都是狗
        why:
          en: With equal votes, the farthest cat counts as much as the nearest dog.
          zh: 等权投票时，最远的猫和最近的狗分量相同。
      - text:
          en: Cat, as for any other point
          zh: 猫，其他任何点也一样
        correct: true
      - text:
          en: Cat or dog at random, 60 to 40
          zh: 按 60 比 40 随机给出猫或狗
        why:
          en: The vote is not a lottery. The larger total always wins.
          zh: 投票不是抽签，票多的一方总是获胜。
      - text:
          en: 'Nothing: k must be below 100'
          zh: 无法预测，k 必须小于 100
        why:
          en: k may equal the number of rows. It is legal, only useless.
          zh: k 可以等于样本数，只是这样做没有意义。
    explanation:
      en: >
        With k = N every query has the same neighbours, so the majority class always wins. That is
        underfitting at its worst.
      zh: k = N 时所有查询点的近邻都相同，结果永远是多数类，这是最极端的欠拟合。

  - id: training-accuracy
    lesson: knn#choose-k
    type: single
    prompt:
      en: >
        All training rows differ. Scored on those same rows, 1-NN is 100% accurate. What does that
        show?
      zh: 训练样本互不相同。在这些样本上评估，1-NN 的准确率是 100%。这说明了什么？
    choices:
      - text:
          en: That the classes are well separated
          zh: 在这些特征下，各个类别分得很开
        why:
          en: Random labels would score 100% too.
          zh: 就算标签是随机打的，也能得到 100%。
      - text:
          en: Nothing, since each row is its own nearest neighbour
          zh: 什么也说明不了，每个样本的最近邻就是它自己
        correct: true
      - text:
          en: That k = 1 is best, since no k can beat it
          zh: k = 1 最好，因为别的 k 不可能超过它
        why:
          en: Training accuracy always favours k = 1. Compare values of k on held-out rows.
          zh: 训练准确率总是偏向 k = 1。比较不同的 k 要用留出的数据。
      - text:
          en: That no training label is wrong
          zh: 训练样本中没有任何一个标签是标错的
        why:
          en: A wrong label is simply repeated back, and counted as right.
          zh: 标错的标签会被原样“预测”回来，照样算对。
    explanation:
      en: >
        A row is at distance 0 from itself, so 1-NN recites its label. Only rows that the model has
        not stored can test it.
      zh: 样本到自身的距离是 0，1-NN 只是把标签背了出来。只有模型没存过的样本才能检验它。

  - id: choose-k
    lesson: knn#choose-k
    type: single
    prompt:
      en: Which way of choosing k leaves you an honest estimate of accuracy on new data?
      zh: 用哪种办法选 k，之后还能如实估计模型在新数据上的准确率？
    choices:
      - text:
          en: Try each k on the test set and report the best score
          zh: 在测试集上逐个试 k，报告最高的分数
        why:
          en: The test set has then helped to choose, so its best score is optimistic.
          zh: 这样测试集就参与了选择，它的最高分会偏乐观。
      - text:
          en: Take the k with the best training score, and report that
          zh: 选训练准确率最高的 k，并报告这个准确率
        why:
          en: That picks k = 1 and reports 100%, whatever the data.
          zh: 不管数据如何，这都会选出 k = 1 并报告 100%。
      - text:
          en: Cross-validate on the training set, then test once
          zh: 在训练集上做交叉验证，最后只测试一次
        correct: true
      - text:
          en: Cross-validate on all the rows, then test on some
          zh: 用全部数据做交叉验证，再抽一部分来测试
        why:
          en: Those test rows already took part in choosing k.
          zh: 这些测试样本已经参与过 k 的选择了。
    explanation:
      en: >
        Validation folds are for choosing, and the test set is for the final measurement. A row
        cannot do both jobs.
      zh: 验证折用来做选择，测试集用来做最终评估。同一个样本不能身兼两职。

  - id: odd-k
    lesson: knn#vote
    type: single
    prompt:
      en: A book says that an odd k rules out tied votes. With equal votes, when is that guaranteed?
      zh: 书上说 k 取奇数就不会平票。等权投票时，这句话在什么条件下一定成立？
    choices:
      - text:
          en: When there are just two classes
          zh: 只有两个类别时
        correct: true
      - text:
          en: Always, whatever the classes
          zh: 任何情况下都成立
        why:
          en: With three classes, five votes can split 2, 2, 1.
          zh: 有三个类别时，五票可能分成 2、2、1。
      - text:
          en: When the classes are of equal size
          zh: 各类别样本数相同时
        why:
          en: The size of a class says nothing about the votes near one query.
          zh: 类别的总体大小决定不了某个查询点附近的票数。
      - text:
          en: When k exceeds the number of classes
          zh: k 大于类别数时
        why:
          en: k = 7 with three classes can still split 3, 3, 1.
          zh: 三个类别、k = 7，仍可能分成 3、3、1。
    explanation:
      en: >
        An odd number cannot be split into two equal parts, but three or more classes can still tie
        for first place. You need a tie rule anyway.
      zh: 奇数不能分成相等的两份，但三个及以上的类别仍可能并列第一，所以平票规则还是少不了。

  - id: kth-neighbour
    lesson: knn#neighbours
    type: number
    treats: [farthest-first, off-by-one-k, skips-nearest, partition-misuse]
    draw:
      x: sample(0, 20, 5)
      q: randint(3, 17)
      k: choice([2, 4])
      rows: '[[x[0]], [x[1]], [x[2]], [x[3]], [x[4]]]'
      order: k_nearest(rows, [q], 5)
      d: '[abs(x[0] - q), abs(x[1] - q), abs(x[2] - q), abs(x[3] - q), abs(x[4] - q)]'
      s: sorted(d)
    require:
      - s[0] < s[1] < s[2] < s[3] < s[4]
    prompt:
      en: >
        Rows 0 to 4 have one feature, with the values <<x>>. List the k = <<k>> rows nearest to
        <<q>>, nearest first. Which row index is last in your list?
      zh: 第 0 到第 4 行只有一个特征，取值为 <<x>>。把离 <<q>> 最近的 k = <<k>> 行由近到远列出，最后一个的行下标是多少？
    answer: k_nearest(rows, [q], k)[-1]
    mistakes:
      - answer: order[k]
        why:
          en: >
            That is one neighbour too many. The list has exactly <<k>> rows, and starts with the
            very nearest.
          zh: 多数了一个。列表里恰好有 <<k>> 行，而且从最近的那一行算起。
      - answer: order[5 - k]
        why:
          en: You counted from the far end. Sort the distances from small to large.
          zh: 你是从最远的一端数起的。距离应从小到大排序。
    explanation:
      en: |
        The distances are <<d>>.
        From nearest to farthest, the rows are <<order>>.
        Keep the first <<k>>: the last of them is row <<answer>>.
      zh: |
        各行的距离是 <<d>>。
        由近到远，行下标依次是 <<order>>。
        取前 <<k>> 个，最后一个是第 <<answer>> 行。

  - id: weighted-vote
    lesson: knn#weights
    type: number
    treats: [ignores-weights, weights-not-inverted]
    draw:
      a: choice([0.4, 0.8, 1, 2, 4])
      b: choice([2, 2.5, 4, 5])
      c: choice([4, 5, 8, 10])
      labels: '[3, 7, 7]'
      winner: knn_predict([[a], [b], [c]], labels, [[0]], 3, weights="distance")[0]
    require:
      - a < b < c
      - abs(1 / a - 1 / b - 1 / c) > 0.01
    prompt:
      en: >
        A query's three neighbours are a 3 at distance <<a>>, a 7 at distance <<b>> and a 7 at
        distance <<c>>. Votes are weighted by \(1/d\). What is the winning label's total weight?
      zh: 某查询点的三个近邻是：标签 3（距离 <<a>>）、标签 7（距离 <<b>>）、标签 7（距离 <<c>>）。按 \(1/d\) 加权投票，获胜标签的总权重是多少？
    answer: 1 / a if winner == 3 else 1 / b + 1 / c
    mistakes:
      - answer: 2
        why:
          en: You counted the votes. Each neighbour adds \(1/d\) to its label, not 1.
          zh: 你数的是票数。每个近邻给自己的标签加的是 \(1/d\)，而不是 1。
      - answer: b + c
        why:
          en: You weighted by d, which gives the far neighbours the most say. Use \(1/d\).
          zh: 你用 d 作了权重，这样越远的近邻反而越重要。应该用 \(1/d\)。
      - answer: min(1 / a, 1 / b + 1 / c)
        why:
          en: That is the loser's total. Add up the weights of each label, then take the larger sum.
          zh: 这是落败一方的总权重。应先按标签分别求和，再取较大者。
    explanation:
      en: |
        Label 3 has \(1/<<a>> = <<1 / a>>\).
        Label 7 has \(1/<<b>> + 1/<<c>> = <<1 / b + 1 / c>>\).
        So label <<winner>> wins, with a weight of <<answer>>. With equal votes 7 would win, 2 to 1, whatever the distances.
      zh: |
        标签 3 的权重：\(1/<<a>> = <<1 / a>>\)。
        标签 7 的权重：\(1/<<b>> + 1/<<c>> = <<1 / b + 1 / c>>\)。
        所以标签 <<winner>> 获胜，总权重是 <<answer>>。若是等权投票，不论距离多少，都是标签 7 以两票对一票获胜。

  - id: zero-distance
    lesson: knn#weights
    type: single
    treats: [zero-distance]
    prompt:
      en: Votes are weighted by \(1/d\), and one neighbour is at distance 0. What should happen?
      zh: 按 \(1/d\) 加权投票时，有一个近邻的距离为 0。应该怎样处理？
    choices:
      - text:
          en: That neighbour is dropped from the vote
          zh: 不让这个近邻参加投票
        why:
          en: 'That throws away the best evidence there is: a row identical to the query.'
          zh: 这等于扔掉了最有力的证据：一个与查询点完全相同的样本。
      - text:
          en: That neighbour gets weight 1, the rest \(1/d\)
          zh: 它的权重记为 1，其余仍用 \(1/d\)
        why:
          en: A row at distance 0.1 would then have ten times the weight of an exact match.
          zh: 那样一来，距离为 0.1 的样本权重是 10，反而比完全重合的样本还大。
      - text:
          en: All k neighbours get an equal vote
          zh: 全部 k 个近邻改为等权投票
        why:
          en: Then distant rows could outvote an exact match, though not a match at 0.001.
          zh: 那样远处的样本能压过完全重合的样本，却压不过距离为 0.001 的样本，这不合理。
      - text:
          en: Only the neighbours at distance 0 vote
          zh: 只让距离为 0 的近邻投票
        correct: true
    explanation:
      en: >
        As d shrinks to 0, \(1/d\) outgrows every other weight. Letting the exact matches alone vote
        is that limit, without a division by zero.
      zh: d 趋于 0 时，\(1/d\) 会压倒其他所有权重。只让完全重合的样本投票，正是这个极限，又避免了除以零。

  - id: tied-vote
    lesson: knn#vote
    type: single
    treats: [tie-rule]
    prompt:
      en: >
        Nearest first, the four neighbours have the labels 5, 2, 5, 2. Votes are equal. What does
        this course's knn_predict return?
      zh: 四个近邻由近到远的标签是 5、2、5、2，等权投票。本课程的 knn_predict 应返回什么？
    choices:
      - text:
          en: 5, the label of the nearest row
          zh: 5，最近那个样本的标签
        why:
          en: >
            That is a fair rule too, and what Counter.most_common gives, but it is not the one
            stated.
          zh: 这也是一种合理的规则，Counter.most_common 就是这样，但任务规定的不是它。
      - text:
          en: 3.5, the mean of the four labels
          zh: 3.5，四个标签的平均值
        why:
          en: Labels are names. There is no class 3.5.
          zh: 标签只是名字，不存在 3.5 这个类别。
      - text:
          en: 2 or 5, picked at random each time
          zh: 每次在 2 和 5 中随机选一个
        why:
          en: Then one input could give two answers, and no result could be reproduced.
          zh: 那样同一个输入会有不同的输出，结果无法复现。
      - text:
          en: 2, the smaller of the two labels
          zh: 2，两个标签中较小的那个
        correct: true
    explanation:
      en: >
        A tie needs a fixed rule. Here, as in scikit-learn, the smallest label wins. Rows at equal
        distance are taken in index order.
      zh: 平票需要固定的规则。本课程与 scikit-learn 一样，取最小的标签；距离相同的样本则按下标先后选取。

  - id: vote-labels
    lesson: knn#vote
    type: single
    treats: [largest-label, fewest-votes, votes-not-added, averages-labels, returns-index-not-label, vote-index-mismatch, integer-labels-only]
    prompt:
      en: >
        A digit image's three nearest rows are rows 4, 0 and 6. Their labels are 1, 9 and 9. With
        equal votes, what is the prediction?
      zh: 某张数字图片的三个最近邻是第 4、0、6 行，标签分别是 1、9、9。等权投票的预测结果是什么？
    choices:
      - text: 6.33
        why:
          en: Averaging is for regression. A picture that resembles a 1 and two 9s is not a 6.
          zh: 取平均是回归的做法。一张图片既像 1 又像 9，并不意味着它是 6。
      - text: 4
        why:
          en: That is a row's index. Look up the labels of the rows, and let those vote.
          zh: 这是行下标。要先查出这些行的标签，再用标签投票。
      - text: 9
        correct: true
      - text: 1
        why:
          en: >
            That is the nearest row's label alone, or the winner's position among the labels (1, 9).
          zh: 这只是最近那一行的标签，或者是获胜者在标签列表 (1, 9) 中的位置。
    explanation:
      en: >
        Indices lead to labels, the labels are counted, and the commonest label itself is returned.
        That works for strings as well.
      zh: 先由下标查到标签，再统计票数，返回得票最多的标签本身。这样做对字符串标签同样适用。

cards:
  - id: k-dial
    front:
      en: What changes as k goes from 1 to N?
      zh: k 从 1 增大到 N，模型会怎样变化？
    back:
      en: >
        The boundary goes from jagged to flat: variance falls and bias rises, until every query gets
        the majority class.
      zh: 边界由曲折变得平坦：方差下降、偏差上升，直到所有查询点都被判为多数类。

  - id: lazy-cost
    front:
      en: Where does kNN spend its time?
      zh: kNN 的时间花在哪里？
    back:
      en: In prediction. Training only stores the rows; each query then scans N rows of D features.
      zh: 花在预测上。训练只是存下样本，每次查询都要扫描 N 个样本的 D 个特征。

  - id: pick-k
    front:
      en: How do you choose k?
      zh: 怎样选择 k？
    back:
      en: By cross-validation within the training set. The test set is used once, at the end.
      zh: 在训练集内部做交叉验证。测试集只在最后用一次。

  - id: odd-ties
    front:
      en: When does an odd k prevent a tied vote?
      zh: k 取奇数何时能避免平票？
    back:
      en: Only with two classes. With three, five votes can split 2, 2, 1.
      zh: 只在两个类别时。三个类别时，五票可能分成 2、2、1。
