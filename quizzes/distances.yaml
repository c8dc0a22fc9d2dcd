id: distances
title:
  en: Distances and scaling
  zh: 距离与特征标准化
order: 1

goals:
  - text:
      en: Compute the three distances
      zh: 会算三种距离
    tasks: [euclidean, manhattan, minkowski, pairwise_distances]
    questions: [euclidean, manhattan, minkowski, chebyshev]
    lesson: distances#three
  - text:
      en: Know when and how to scale
      zh: 知道何时、如何标准化
    tasks: [zscore_fit, zscore_apply]
    questions: [scale, z-score, age-income, always-scale]
    lesson: distances#scaling

questions:
  - id: euclidean
    lesson: distances#three
    type: number
    treats: [missing-root, skips-last-coordinate, integer-truncation]
    draw:
      x: '[randint(0, 9), randint(0, 9), randint(0, 9)]'
      y: '[randint(0, 9), randint(0, 9), randint(0, 9)]'
      g: '[abs(x[0] - y[0]), abs(x[1] - y[1]), abs(x[2] - y[2])]'
      total: g[0] ** 2 + g[1] ** 2 + g[2] ** 2
    require:
      - min(g) > 0
    prompt:
      en: What is the Euclidean distance between <<x>> and <<y>>?
      zh: <<x>> 与 <<y>> 的欧氏距离是多少？
    answer: euclidean(x, y)
    places: 2
    mistakes:
      - answer: total
        why:
          en: That is the squared distance. Take the square root.
          zh: 这是距离的平方，还要开平方。
      - answer: manhattan(x, y)
        why:
          en: That is the Manhattan distance. Square the gaps, add them, then take the root.
          zh: 这是曼哈顿距离。应先把各维的差平方，求和后再开方。
      - answer: euclidean(x[:2], y[:2])
        why:
          en: You left out the last coordinate.
          zh: 你漏掉了最后一维。
    explanation:
      en: |
        The gaps are <<g>>.
        Squared and added: \(<<g[0]>>^2 + <<g[1]>>^2 + <<g[2]>>^2 = <<total>>\).
        The root: \(\sqrt{<<total>>} \approx <<round(answer, 2)>>\).
      zh: |
        各维的差是 <<g>>。
        平方后求和：\(<<g[0]>>^2 + <<g[1]>>^2 + <<g[2]>>^2 = <<total>>\)。
        再开方：\(\sqrt{<<total>>} \approx <<round(answer, 2)>>\)。

  - id: manhattan
    lesson: distances#three
    type: number
    treats: [missing-abs, abs-after-sum, mean-not-sum]
    draw:
      x: '[randint(0, 9), randint(0, 9), randint(0, 9)]'
      y: '[randint(0, 9), randint(0, 9), randint(0, 9)]'
      g: '[x[0] - y[0], x[1] - y[1], x[2] - y[2]]'
    require:
      - min(g) < 0 < max(g)
    prompt:
      en: What is the Manhattan distance between <<x>> and <<y>>?
      zh: <<x>> 与 <<y>> 的曼哈顿距离是多少？
    answer: manhattan(x, y)
    mistakes:
      - answer: abs(sum(g))
        why:
          en: Gaps of opposite sign cancelled. Take each absolute value before you add.
          zh: 正负差值互相抵消了。要先对每一项取绝对值，再求和。
      - answer: euclidean(x, y)
        why:
          en: That is the straight line. Manhattan distance walks along the axes.
          zh: 这是直线距离。曼哈顿距离是沿坐标轴走的。
      - answer: manhattan(x, y) / 3
        why:
          en: That is the mean gap. The distance is their sum.
          zh: 这是各维差的平均值，距离应是它们的和。
    explanation:
      en: |
        The differences are <<g>>.
        Their absolute values add up to \(<<abs(g[0])>> + <<abs(g[1])>> + <<abs(g[2])>> = <<answer>>\).
      zh: |
        各维的差是 <<g>>。
        取绝对值后求和：\(<<abs(g[0])>> + <<abs(g[1])>> + <<abs(g[2])>> = <<answer>>\)。

  - id: minkowski
    lesson: distances#three
    type: number
    treats: [fixed-root, root-precedence, ignores-p]
    draw:
      x: '[randint(0, 6), randint(0, 6)]'
      y: '[randint(0, 6), randint(0, 6)]'
      g: '[abs(x[0] - y[0]), abs(x[1] - y[1])]'
      total: g[0] ** 3 + g[1] ** 3
    require:
      - min(g) > 0
    prompt:
      en: What is the Minkowski distance with p = 3 between <<x>> and <<y>>?
      zh: 取 p = 3，<<x>> 与 <<y>> 的闵可夫斯基距离是多少？
    answer: minkowski(x, y, 3)
    places: 2
    mistakes:
      - answer: total
        why:
          en: You stopped before the root. Raise the sum to the power 1/3.
          zh: 还差最后一步：要对这个和开三次方。
      - answer: sqrt(total)
        why:
          en: 'You took a square root. The root must match p: here it is a cube root.'
          zh: 你开的是平方。开方次数要与 p 一致，这里应开三次方。
      - answer: total / 3
        why:
          en: 'You divided by 3. In Python, s ** 1/p is (s ** 1)/p: write s ** (1/p).'
          zh: 你除以了 3。在 Python 中 s ** 1/p 等于 (s ** 1)/p，应写成 s ** (1/p)。
      - answer: euclidean(x, y)
        why:
          en: That is the distance for p = 2.
          zh: 这是 p = 2 时的距离。
    explanation:
      en: |
        The gaps are <<g>>.
        Cubed and added: \(<<g[0]>>^3 + <<g[1]>>^3 = <<total>>\).
        The cube root: \(<<total>>^{1/3} \approx <<round(answer, 2)>>\).
      zh: |
        各维的差是 <<g>>。
        立方后求和：\(<<g[0]>>^3 + <<g[1]>>^3 = <<total>>\)。
        再开三次方：\(<<total>>^{1/3} \approx <<round(answer, 2)>>\)。

  - id: chebyshev
    lesson: distances#three
    type: number
    treats: [infinite-p]
    draw:
      x: sample(0, 12, 3)
      y: sample(0, 12, 3)
      g: '[abs(x[0] - y[0]), abs(x[1] - y[1]), abs(x[2] - y[2])]'
    prompt:
      en: >
        As p grows without limit, what does the Minkowski distance between <<x>> and <<y>> approach?
      zh: 当 p 趋于无穷大时，<<x>> 与 <<y>> 的闵可夫斯基距离趋于多少？
    answer: minkowski(x, y, inf)
    mistakes:
      - answer: sum(g)
        why:
          en: The sum of the gaps is the other extreme, p = 1.
          zh: 各维差之和对应另一个极端，即 p = 1。
      - answer: min(g)
        why:
          en: High powers magnify the largest gap, not the smallest.
          zh: 高次幂放大的是最大的差，而不是最小的差。
    explanation:
      en: |
        The gaps are <<g>>.
        Raised to a huge power, the largest dwarfs the rest, and the root undoes the power.
        That leaves <<answer>>.
      zh: |
        各维的差是 <<g>>。
        取很高的次幂后，最大的一项远超其余各项，开方又把幂次抵消。
        最后只剩下 <<answer>>。

  - id: metric-matters
    lesson: distances#three
    type: single
    treats: [k_nearest/ignores-p, knn_predict/ignores-p]
    prompt:
      en: The query is (0, 0). Row U is (3, 3) and row V is (0, 5). Which is nearer?
      zh: 查询点是 (0, 0)，样本 U 是 (3, 3)，样本 V 是 (0, 5)。哪个更近？
    choices:
      - text:
          en: V by Euclidean distance, U by Manhattan
          zh: 按欧氏距离是 V，按曼哈顿距离是 U
        why:
          en: 'It is the other way round: squaring punishes V''s one large gap.'
          zh: 正好相反：平方会放大 V 在单个维度上的大差距。
      - text:
          en: U by Euclidean distance, V by Manhattan
          zh: 按欧氏距离是 U，按曼哈顿距离是 V
        correct: true
      - text:
          en: U by both, as p never changes the order
          zh: 都是 U，因为 p 不会改变远近次序
        why:
          en: By Manhattan distance U is at 6 and V at 5.
          zh: 按曼哈顿距离，U 是 6，V 是 5。
      - text:
          en: V by both, as it matches in one feature
          zh: 都是 V，因为它有一个特征完全相同
        why:
          en: By Euclidean distance U is at 4.24 and V at 5.
          zh: 按欧氏距离，U 是 4.24，V 是 5。
    explanation:
      en: >
        For p = 2, U is at \(\sqrt{18} \approx 4.24\); for p = 1 it is at 6. V is at 5 for both. So
        p can change who the neighbours are.
      zh: p = 2 时 U 的距离是 \(\sqrt{18} \approx 4.24\)，p = 1 时是 6；V 的距离始终是 5。可见 p 会改变近邻是谁。

  - id: pairwise-shape
    lesson: distances#pairwise
    type: single
    treats: [transposed]
    prompt:
      en: >
        A has 5 rows and B has 8, each of 3 features. What is the shape of pairwise_distances(A, B)?
      zh: A 有 5 行，B 有 8 行，每行 3 个特征。pairwise_distances(A, B) 的形状是什么？
    choices:
      - text: (5, 8)
        correct: true
      - text: (8, 5)
        why:
          en: That is the transpose. Row i belongs to row i of the first argument.
          zh: 这是它的转置。结果的第 i 行对应第一个参数的第 i 行。
      - text: (5, 8, 3)
        why:
          en: Those are the gaps, before they are summed over the features.
          zh: 这是各维的差，还没有沿特征方向求和。
      - text: (5,)
        why:
          en: That would pair each row with one partner. Every pair is wanted.
          zh: 那只是给每一行配一个对象，而这里要算所有的两两组合。
    explanation:
      en: >
        Entry (i, j) is the distance from row i of A to row j of B. The feature axis is summed away.
      zh: 第 (i, j) 个元素是 A 的第 i 行到 B 的第 j 行的距离，特征这一维在求和时消掉了。

  - id: gram-nan
    lesson: distances#pairwise
    type: single
    treats: [negative-under-root]
    prompt:
      en: >
        You compute distances as \(\sqrt{a \cdot a + b \cdot b - 2 a \cdot b}\), and get nan for two
        equal rows. Why?
      zh: 你用 \(\sqrt{a \cdot a + b \cdot b - 2 a \cdot b}\) 计算距离，结果两个相同的样本得到了 nan。为什么？
    choices:
      - text:
          en: Rounding error left the sum a hair below 0
          zh: 舍入误差使根号里的值略小于 0
        correct: true
      - text:
          en: NumPy gives nan for the square root of 0
          zh: NumPy 对 0 开平方会得到 nan
        why:
          en: The root of 0 is 0. Only a negative number gives nan.
          zh: 0 的平方根是 0，只有负数才会得到 nan。
      - text:
          en: The formula holds only for unit vectors
          zh: 这个公式只对单位向量成立
        why:
          en: It is the expansion of the squared distance, true of any vectors.
          zh: 它就是距离平方的展开式，对任何向量都成立。
      - text:
          en: The rows hold negative values
          zh: 样本里含有负数
        why:
          en: In exact arithmetic the sum is never negative, whatever the signs.
          zh: 在精确运算中，不论各分量正负，这个和都不会小于 0。
    explanation:
      en: >
        Large, nearly equal terms cancel and leave rounding error of either sign. Clip the sum at 0
        before taking the root.
      zh: 几个相近的大数相减，剩下的是可正可负的舍入误差。开方前应先把负值截为 0。

  - id: integer-overflow
    lesson: distances#arrays
    type: single
    treats: [integer-overflow]
    prompt:
      en: >
        With int64 arrays and p = 4, a gap of 100,000 gives a wrong distance, and there is no error.
        Why?
      zh: 输入是 int64 数组、p = 4 时，100000 的差值算出了错误的距离，却没有任何报错。为什么？
    choices:
      - text:
          en: The fourth root was rounded to a whole number
          zh: 四次方根被取整了
        why:
          en: A fractional power gives a float. The harm was done before the root.
          zh: 分数次幂的结果是浮点数。错误在开方之前就发生了。
      - text:
          en: The formula is only valid for p = 1 and p = 2
          zh: 这个公式只在 p = 1 和 p = 2 时成立
        why:
          en: It holds for every p from 1 upwards.
          zh: 只要 p 不小于 1，公式都成立。
      - text:
          en: Floats cannot hold a number so large
          zh: 浮点数存不下这么大的数
        why:
          en: Floats reach about \(10^{308}\). They are the cure.
          zh: 浮点数可以表示到约 \(10^{308}\)，改用浮点数正是解决办法。
      - text:
          en: The power outgrew 64 bits and wrapped round
          zh: 四次方超出了 64 位整数的范围，发生了溢出
        correct: true
    explanation:
      en: >
        \(100000^4 = 10^{20}\), but int64 ends near \(9.2 \times 10^{18}\). Python's own integers
        grow as needed; NumPy's do not. Convert to floats before taking powers.
      zh: \(100000^4 = 10^{20}\)，而 int64 最大约为 \(9.2 \times 10^{18}\)。Python 自带的整数可以无限增大，NumPy 的不行。求幂之前应先转成浮点数。

  - id: in-place
    lesson: distances#rules
    type: single
    treats: [mutates-input]
    prompt:
      en: >
        A scaling function runs X = np.asarray(X, dtype=float) and then X -= mean. When does the
        caller's data change?
      zh: 某个标准化函数先执行 X = np.asarray(X, dtype=float)，再执行 X -= mean。调用方的数据什么时候会被改动？
    choices:
      - text:
          en: Never, since asarray makes a copy
          zh: 永远不会，因为 asarray 会复制一份
        why:
          en: It copies only when it has to convert.
          zh: 只有需要转换类型时它才会复制。
      - text:
          en: Never, since X is a local name
          zh: 永远不会，因为 X 是局部变量
        why:
          en: The name is local, but the array that it refers to is shared.
          zh: 名字是局部的，它指向的数组却是共享的。
      - text:
          en: When it was a float64 array already
          zh: 传入的本来就是 float64 数组时
        correct: true
      - text:
          en: Always, whatever was passed in
          zh: 不管传入什么都会
        why:
          en: A list or an integer array is converted into a new array first.
          zh: 列表或整数数组会先被转换成一个新数组。
    explanation:
      en: >
        -= writes into the existing array, so a second call would shift the same rows again. X = X -
        mean makes a new array.
      zh: -= 会直接改写原数组，再调用一次就会把同一批数据又平移一遍。写成 X = X - mean 才会生成新数组。

  - id: age-income
    lesson: distances#scaling
    type: number
    treats: [no-scaling]
    prompt:
      en: >
        Two customers differ by 5 in age and by 10,000 in income. In the squared Euclidean distance,
        how many times larger is the income term than the age term?
      zh: 两位顾客的年龄相差 5，收入相差 10000。在欧氏距离的平方中，收入这一项是年龄这一项的多少倍？
    answer: 4000000
    mistakes:
      - answer: 2000
        why:
          en: That is the ratio of the gaps. The distance squares them first.
          zh: 这是两个差值之比，而距离公式要先把它们平方。
      - answer: 100000000
        why:
          en: That is the income term itself. Divide it by the age term, 25.
          zh: 这是收入项本身，还要除以年龄项 25。
    explanation:
      en: >
        The terms are \(5^2 = 25\) and \(10000^2 = 10^8\), a ratio of four million. Until the
        features are scaled, age has no say.
      zh: 两项分别是 \(5^2 = 25\) 和 \(10000^2 = 10^8\)，相差四百万倍。不做特征标准化，年龄就完全不起作用。

  - id: scale
    lesson: distances#scaling
    type: number
    treats: [sample-std, variance-not-std, wrong-axis]
    draw:
      m: randint(8, 20)
      a: randint(1, 3)
      b: randint(4, 7)
      x: '[m - a, m + b, m - b, m + a]'
      squares: 2 * a * a + 2 * b * b
    prompt:
      en: >
        One feature's column holds <<x>>. What scale does z-scoring divide it by (the population
        standard deviation)?
      zh: 某个特征这一列的取值是 <<x>>。做 z-score 标准化时要除以多少（总体标准差）？
    answer: zscore_fit([[x[0]], [x[1]], [x[2]], [x[3]]])[1][0]
    places: 2
    mistakes:
      - answer: sqrt(squares / 3)
        why:
          en: You divided by n − 1. The population form divides by n = 4.
          zh: 你除以了 n − 1。总体标准差要除以 n = 4。
      - answer: squares / 4
        why:
          en: That is the variance. Take its square root.
          zh: 这是方差，还要开平方。
    explanation:
      en: |
        The column's mean is <<m>>.
        The squared deviations add up to \(<<a * a>> + <<b * b>> + <<b * b>> + <<a * a>> = <<squares>>\).
        The scale is \(\sqrt{<<squares>>/4} \approx <<round(answer, 2)>>\).
      zh: |
        这一列的均值是 <<m>>。
        离差平方和：\(<<a * a>> + <<b * b>> + <<b * b>> + <<a * a>> = <<squares>>\)。
        标准差：\(\sqrt{<<squares>>/4} \approx <<round(answer, 2)>>\)。

  - id: z-score
    lesson: distances#scaling
    type: number
    treats: [refits-statistics, refits-on-test]
    draw:
      mean: 5 * randint(4, 12)
      sd: choice([2, 4, 5, 10])
      x: randint(10, 70)
      gap: choice([4, 6, 8])
    require:
      - 0 < abs(x - mean) <= 3 * sd
    prompt:
      en: >
        In training, a feature has mean <<mean>> and standard deviation <<sd>>. The test set holds
        two values, <<x>> and <<x + gap>>. What is the z-score of <<x>>?
      zh: 某特征在训练集上的均值是 <<mean>>，标准差是 <<sd>>。测试集中有两个值：<<x>> 和 <<x + gap>>。<<x>> 标准化后是多少？
    answer: zscore_apply([[x]], [mean], [sd])[0][0]
    mistakes:
      - answer: -1
        why:
          en: You used the test set's own mean and deviation. Reuse those of the training set.
          zh: 你用了测试集自己的均值和标准差。应沿用训练集的统计量。
      - answer: (x - mean) / sd ** 2
        why:
          en: You divided by the variance. Divide by the standard deviation.
          zh: 你除以了方差，应除以标准差。
      - answer: (mean - x) / sd
        why:
          en: The sign is reversed. Subtract the mean from the value.
          zh: 符号反了，应该用取值减去均值。
    explanation:
      en: |
        Test rows are measured with the training set's ruler.
        \(z = \frac{<<x>> - <<mean>>}{<<sd>>} = <<answer>>\).
        The other test value plays no part.
      zh: |
        测试样本要用训练集的“尺子”来量。
        \(z = \frac{<<x>> - <<mean>>}{<<sd>>} = <<answer>>\)。
        另一个测试值与此无关。

  - id: constant-column
    lesson: distances#scaling
    type: single
    treats: [constant-column]
    prompt:
      en: A corner pixel is 0 in every training image. How should z-scoring treat that column?
      zh: 在所有训练图片中，角落的某个像素都是 0。标准化时应如何处理这一列？
    choices:
      - text:
          en: Divide by its deviation, as usual
          zh: 照常除以它的标准差
        why:
          en: The deviation is 0. The result is nan, which spoils every distance.
          zh: 标准差是 0，结果是 nan，所有距离都会跟着失效。
      - text:
          en: Subtract its mean, and divide by 1
          zh: 减去均值，再除以 1
        correct: true
      - text:
          en: Divide by a tiny number, such as 1e-12
          zh: 除以一个极小的数，如 1e-12
        why:
          en: One speck in that pixel of a test image would then swamp all the other features.
          zh: 那样的话，测试图片在这个像素上只要有一点墨迹，就会淹没其他所有特征。
      - text:
          en: Take its deviation from the test images
          zh: 改用测试图片来算它的标准差
        why:
          en: That learns from the test set, and the deviation may be 0 there too.
          zh: 这是在用测试集学习，而且测试集上的标准差也可能是 0。
    explanation:
      en: A constant column cannot tell training rows apart. A scale of 1 leaves it harmless.
      zh: 常数列区分不了任何训练样本。把尺度设为 1，它就不会带来麻烦。

  - id: always-scale
    lesson: distances#scaling
    type: single
    prompt:
      en: >
        Z-scoring lifts kNN on the wine data from 69.1% to 94.9%, yet lowers its test accuracy on
        digits from 98.61% to 96.39%. Why?
      zh: 标准化使 kNN 在葡萄酒数据上的准确率从 69.1% 升到 94.9%，却使它在手写数字上的测试准确率从 98.61% 降到 96.39%。为什么？
    choices:
      - text:
          en: Scaling always helps kNN, so the digits run must have had a bug
          zh: 标准化对 kNN 总是有益的，所以手写数字的实验一定有错
        why:
          en: >
            Scaling reweights the features. Nothing promises that equal variances are the best
            weights.
          zh: 标准化相当于给特征重新加权，而“方差都相同”未必是最好的权重。
      - text:
          en: Z-scores can be negative, and kNN needs values of 0 or more
          zh: 标准化后会出现负值，而 kNN 要求输入非负
        why:
          en: >
            Distances use differences, so signs do no harm. Multinomial naive Bayes is the one that
            minds.
          zh: 距离只看差值，正负无妨。要求非负的是多项式朴素贝叶斯。
      - text:
          en: Pixels share one unit, and scaling inflates the nearly blank ones
          zh: 像素的单位本来就相同，标准化反而放大了几乎空白的像素
        correct: true
      - text:
          en: Scaling helps with a few classes, and digits has as many as ten
          zh: 标准化只在类别较少时有用，而手写数字的类别多达十个
        why:
          en: The scaler never sees the labels. What matters is the features' units.
          zh: 标准化根本不看标签，关键在于特征的单位。
    explanation:
      en: >
        Wine's features have very different units, so one drowns the rest until scaled. Pixels are
        already comparable, and dividing a border pixel by its tiny deviation magnifies noise.
        Cross-validation shows it too: unscaled, it picks k = 1 with 99.02%, against 97.49% scaled.
      zh: 葡萄酒数据各特征的量纲悬殊，不标准化就会被一个特征主导。像素本来就可比，边缘像素除以很小的标准差只会放大噪声。交叉验证也能看出这一点：不标准化时选出 k = 1，得分 99.02%；标准化后只有 97.49%。

  - id: one-feature-rules
    lesson: distances#scaling
    type: single
    prompt:
      en: >
        You change height from metres to millimetres, and kNN's predictions now follow height alone.
        What is the cure?
      zh: 你把身高的单位从米改成毫米后，kNN 的预测几乎只由身高决定。该怎么办？
    choices:
      - text:
          en: Raise k, so that the other features get more votes
          zh: 增大 k，让其他特征多得到一些票
        why:
          en: Rows vote, not features. The extra neighbours are still picked by height.
          zh: 投票的是样本，不是特征。多出来的近邻仍是按身高挑的。
      - text:
          en: Subtract each feature's mean, to centre them on 0
          zh: 把每个特征都减去均值，使它们都以 0 为中心
        why:
          en: A shift changes no difference, and so no distance.
          zh: 平移不改变差值，也就不改变距离。
      - text:
          en: Weight the votes, so that near rows count more
          zh: 改用距离加权投票，让近的样本更有分量
        why:
          en: The distance itself is what height has taken over.
          zh: 被身高主导的正是距离本身。
      - text:
          en: Standardise the features with the training statistics
          zh: 用训练集的均值和标准差，对每个特征做标准化
        correct: true
    explanation:
      en: >
        A feature's pull on the distance depends on its spread. Dividing by the standard deviation
        removes the unit.
      zh: 特征对距离的影响取决于它的波动幅度。除以标准差，单位的影响就消除了。

cards:
  - id: lp-family
    front:
      en: Which distances are p = 1, p = 2 and p = ∞?
      zh: p = 1、p = 2、p = ∞ 分别对应什么距离？
    back:
      en: Manhattan, Euclidean and the largest gap. All are \((\sum_i |x_i - y_i|^p)^{1/p}\).
      zh: 曼哈顿距离、欧氏距离、各维差的最大值。它们都是 \((\sum_i |x_i - y_i|^p)^{1/p}\)。

  - id: z-formula
    front:
      en: How is a test value z-scored?
      zh: 测试集中的值怎样做 z-score 标准化？
    back:
      en: >
        \(z = \frac{x - \mu}{\sigma}\), with the mean and deviation of that feature in the training
        set.
      zh: \(z = \frac{x - \mu}{\sigma}\)，其中均值和标准差都来自训练集中的该特征。

  - id: when-scale
    front:
      en: When does scaling help kNN, and when may it hurt?
      zh: 标准化何时对 kNN 有益，何时可能有害？
    back:
      en: >
        It helps when units differ, as with age and income. It may hurt when they are already alike,
        as with pixels.
      zh: 量纲不同（如年龄和收入）时有益；量纲本来就相同（如像素）时可能有害。

  - id: why-dominate
    front:
      en: Why does a feature with large values take over a distance?
      zh: 为什么数值大的特征会主导距离？
    back:
      en: >
        Gaps are squared and added, whatever their units: 10,000 gives \(10^8\), while 5 gives 25.
      zh: 各维的差不管单位，直接平方相加：10000 变成 \(10^8\)，而 5 只有 25。
