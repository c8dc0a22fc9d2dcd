id: kdtree
title:
  en: KD-trees and high dimensions
  zh: KD 树与高维空间
order: 3

goals:
  - text:
      en: Build and search a KD-tree
      zh: 会构建和搜索 KD 树
    tasks: [build_kdtree, kdtree_nearest]
    questions: [root-point, child-point, backtrack, prune]
    lesson: kdtree#build
  - text:
      en: Know why high dimensions hurt
      zh: 能解释维度灾难
    tasks: [distance_contrast]
    questions: [contrast, curse, tree-in-high-dimensions]
    lesson: kdtree#curse

questions:
  - id: scan-cost
    lesson: kdtree#scan
    type: single
    prompt:
      en: >
        A brute-force query takes 10 ms. You double the training rows and also double the features.
        About how long does it take now?
      zh: 暴力搜索一次查询耗时 10 毫秒。把训练样本数和特征数都翻倍后，大约要多久？
    choices:
      - text:
          en: 40 ms
          zh: 40 毫秒
        correct: true
      - text:
          en: 20 ms
          zh: 20 毫秒
        why:
          en: >
            Both factors count: there are twice as many distances, each twice as long to compute.
          zh: 两个因素都起作用：距离的个数翻倍，每个距离的计算量也翻倍。
      - text:
          en: 80 ms
          zh: 80 毫秒
        why:
          en: That would be quadratic in N. One query is compared with each row once.
          zh: 那是按 N 的平方来算的。一次查询与每个样本只比较一次。
      - text:
          en: 10 ms
          zh: 10 毫秒
        why:
          en: Only k rows vote, but all of them must be measured to find those k.
          zh: 投票的虽然只有 k 个，但要找出它们，必须算完所有样本的距离。
    explanation:
      en: A scan costs \(O(N D)\). In few dimensions a KD-tree needs only about \(O(D \log N)\).
      zh: 逐个扫描的代价是 \(O(N D)\)。维度较低时，KD 树只需约 \(O(D \log N)\)。

  - id: tree-depth
    lesson: kdtree#search
    type: single
    prompt:
      en: >
        In two dimensions, a KD-tree's data grows from a thousand points to a million. How does a
        typical query's time change?
      zh: 二维数据从一千个点增加到一百万个点，KD 树的典型查询时间会怎样变化？
    choices:
      - text:
          en: It grows about 1,000 times
          zh: 大约变为 1000 倍
        why:
          en: That is the scan, which reads every point.
          zh: 那是逐个扫描的情形，每个点都要读一遍。
      - text:
          en: It about doubles
          zh: 大约变为 2 倍
        correct: true
      - text:
          en: It grows about 500 times
          zh: 大约变为 500 倍
        why:
          en: The tree halves the candidates at every level, not just once.
          zh: 树的每一层都会把候选减半，而不是只减半一次。
      - text:
          en: It stays the same
          zh: 保持不变
        why:
          en: The search still has to descend the tree, which is now deeper.
          zh: 搜索仍要从根走到叶，而树变深了。
    explanation:
      en: The time follows the depth, \(\log_2 N\), which goes from about 10 to about 20.
      zh: 查询时间取决于树的深度 \(\log_2 N\)，它从约 10 增加到约 20。

  - id: root-point
    lesson: kdtree#build
    type: number
    treats: [unsorted-median, splits-by-value]
    draw:
      x: sample(1, 19, 5)
      y: sample(1, 9, 5)
      p: '[[x[0], y[0]], [x[1], y[1]], [x[2], y[2]], [x[3], y[3]], [x[4], y[4]]]'
    prompt:
      en: >
        A KD-tree is built from <<p[0]>>, <<p[1]>>, <<p[2]>>, <<p[3]>> and <<p[4]>>, splitting on x
        first. What is the x of its root?
      zh: 用 <<p[0]>>、<<p[1]>>、<<p[2]>>、<<p[3]>>、<<p[4]>> 构建 KD 树，先按 x 划分。根节点的 x 坐标是多少？
    answer: build_kdtree(p)["point"][0]
    mistakes:
      - answer: x[2]
        why:
          en: That is the middle of the list as given. Sort on x first.
          zh: 这是原列表正中间的点。要先按 x 排序。
      - answer: sum(x) / 5
        why:
          en: That is the mean. The median point is what splits the rest evenly.
          zh: 这是平均值。取中位数所在的点，才能把其余的点均分。
    explanation:
      en: |
        Sorted, the x values are <<sorted(x)>>.
        The root is element 5 // 2 = 2, counting from 0, so its x is <<answer>>.
        Two points go to each side.
      zh: |
        x 坐标排序后是 <<sorted(x)>>。
        根节点取下标为 5 // 2 = 2 的元素（从 0 数起），其 x 坐标是 <<answer>>。
        左右两边各分到两个点。

  - id: child-point
    lesson: kdtree#build
    type: number
    treats: [fixed-axis]
    draw:
      x: sorted(sample(1, 15, 3))
      y: sample(1, 15, 3)
      p: '[[x[0], y[0]], [x[1], y[1]], [x[2], y[2]]]'
    prompt:
      en: >
        The root of a 2-D KD-tree has split on x. Its left subtree gets <<p[0]>>, <<p[1]>> and
        <<p[2]>>. What is the y of that subtree's top node?
      zh: 一棵二维 KD 树的根节点按 x 划分，左子树分到了 <<p[0]>>、<<p[1]>>、<<p[2]>>。这棵子树顶端节点的 y 坐标是多少？
    answer: build_kdtree(p, 1)["point"][1]
    mistakes:
      - answer: y[1]
        why:
          en: You split on x again. The axis changes with each level.
          zh: 你又按 x 划分了。每深一层，划分轴都要轮换。
    explanation:
      en: |
        At depth 1 the axis is 1 % 2 = 1, which is y.
        Sorted, the y values are <<sorted(y)>>.
        The middle one is <<answer>>.
      zh: |
        深度为 1 时，划分轴是 1 % 2 = 1，即 y 轴。
        y 坐标排序后是 <<sorted(y)>>。
        中间的那个是 <<answer>>。

  - id: backtrack
    lesson: kdtree#search
    type: single
    treats: [no-backtracking, stops-at-missing-child]
    prompt:
      en: >
        A search has followed the query's side of each split to the bottom of a KD-tree. Is the best
        point seen so far the nearest?
      zh: 搜索在每次划分时都走查询点所在的一侧，一直走到了 KD 树的底部。沿途见到的最近的点就是真正的最近邻吗？
    choices:
      - text:
          en: 'Yes: each split sent the search towards the nearer points'
          zh: 是，每次划分都把搜索引向了更近的那些点
        why:
          en: >
            A split compares one coordinate. A query close to the plane is close to the other side
            too.
          zh: 每次划分只比较一个坐标。查询点靠近划分面时，离另一侧也很近。
      - text:
          en: Yes, provided that the tree was split at the medians
          zh: 是，只要这棵树是按中位数划分的
        why:
          en: Balance makes the descent short. It does not make it sufficient.
          zh: 平衡只能让下行的路径变短，不能保证找对。
      - text:
          en: 'Not always: only reading every node can settle it'
          zh: 不一定，只有读完所有节点才能确定
        why:
          en: A side whose plane is farther than the best point can be skipped safely.
          zh: 如果划分面比当前最近点还远，那一侧就可以放心跳过。
      - text:
          en: 'Not always: a nearer one may lie just across a split'
          zh: 不一定，划分面的另一侧可能有更近的点
        correct: true
    explanation:
      en: >
        The descent gives a good first guess. On the way back up, search the other side wherever the
        plane is nearer than the best point, also where the query's own side was empty.
      zh: 下行只是得到一个不错的初始候选。回溯时，只要划分面比当前最近点更近，就要搜索另一侧；即使查询点这一侧是空的也一样。

  - id: prune
    lesson: kdtree#search
    type: multiple
    treats: [no-pruning, squared-plane-mismatch]
    prompt:
      en: >
        The best point so far is 0.5 from the query (7, 2). At which of these splits must the far
        side still be searched?
      zh: 查询点是 (7, 2)，当前最近点与它相距 0.5。在下列哪些划分处，仍须搜索另一侧？
    choices:
      - text: x = 6.4
        why:
          en: >
            The plane is 0.6 away. Its square, 0.36, is below 0.5, but a square must be compared
            with a square.
          zh: 划分面相距 0.6。它的平方 0.36 虽小于 0.5，但平方只能与平方比较。
      - text: y = 7.1
        why:
          en: 'A split on y is measured against the query''s y: it is 5.1 away.'
          zh: 按 y 划分时要与查询点的 y 坐标比较，相距 5.1。
      - text: x = 7.3
        correct: true
      - text: y = 1.6
        correct: true
    explanation:
      en: >
        Everything across a plane is at least as far as the plane. Only the planes at 0.3 and 0.4
        could hide a point nearer than 0.5.
      zh: 划分面另一侧的点，不会比划分面本身更近。只有相距 0.3 和 0.4 的两个划分面后面，才可能藏着距离小于 0.5 的点。

  - id: inner-nodes
    lesson: kdtree#search
    type: single
    treats: [leaves-only]
    prompt:
      en: In this course's KD-tree every node holds a point. Which points must a search measure?
      zh: 在本课程的 KD 树中，每个节点都存有一个点。搜索时要对哪些点计算距离？
    choices:
      - text:
          en: Only those of the leaves that it reaches
          zh: 只算到达的叶节点上的点
        why:
          en: An inner node's point is real data, and is stored nowhere else.
          zh: 内部节点上的点也是真实的样本，而且别处没有存。
      - text:
          en: Those of all the nodes that it visits
          zh: 访问到的每个节点上的点
        correct: true
      - text:
          en: Only those whose split it has to cross
          zh: 只算需要跨越其划分面的点
        why:
          en: Whether to cross depends on the best distance, so the node's point is measured first.
          zh: 是否跨越取决于当前的最近距离，所以要先算这个节点上的点。
      - text:
          en: All those that are stored in the tree
          zh: 树中存放的所有的点
        why:
          en: There is no need. That is the slow scan that the tree was built to avoid.
          zh: 没有必要。建树正是为了避免这种很慢的逐个扫描。
    explanation:
      en: >
        The nearest point may be at the root. Each visited node is both a signpost and a candidate.
      zh: 最近邻可能就在根节点上。访问到的每个节点既是路标，也是候选。

  - id: contrast
    lesson: kdtree#curse
    type: number
    draw:
      d: sample(2, 12, 3)
      q: randint(1, 5)
      x: '[q + d[0], q + d[1], q + d[2]]'
    prompt:
      en: >
        Three points on a line are at <<x>>, and the query is at <<q>>. What is the distance
        contrast, (farthest − nearest) / nearest?
      zh: 数轴上三个点的位置是 <<x>>，查询点在 <<q>>。距离对比度，即 (最远距离 − 最近距离) / 最近距离，是多少？
    answer: distance_contrast([[x[0]], [x[1]], [x[2]]], [q])
    places: 2
    mistakes:
      - answer: max(d) / min(d)
        why:
          en: That is farthest / nearest. The contrast is 1 less, so that equal distances give 0.
          zh: 这是最远与最近之比。对比度要再减 1，这样距离都相等时才是 0。
      - answer: (max(d) - min(d)) / max(d)
        why:
          en: You divided by the farthest distance, not the nearest.
          zh: 你除以了最远距离，应除以最近距离。
    explanation:
      en: |
        The distances are <<d>>.
        \(\frac{<<max(d)>> - <<min(d)>>}{<<min(d)>>} \approx <<round(answer, 2)>>\).
        For random points in many dimensions this figure falls towards 0.
      zh: |
        三个距离是 <<d>>。
        \(\frac{<<max(d)>> - <<min(d)>>}{<<min(d)>>} \approx <<round(answer, 2)>>\)。
        对高维空间中的随机点，这个值会趋近于 0。

  - id: curse
    lesson: kdtree#curse
    type: single
    prompt:
      en: >
        You keep 1,000 uniform random points and raise the dimension from 2 to 500. What happens to
        a query's distances?
      zh: 取 1000 个均匀分布的随机点，点数不变，把维度从 2 增加到 500。查询点到各点的距离会怎样？
    choices:
      - text:
          en: They all shrink, and the points crowd together
          zh: 都变小，所有的点挤在一起
        why:
          en: Each new feature adds a term that cannot be negative. The space gets emptier.
          zh: 每多一个特征，就多加一个非负项。空间只会越来越空旷。
      - text:
          en: They spread out, so the nearest stands out more
          zh: 差别拉大，最近邻显得更突出
        why:
          en: Many independent gaps average out, so relative differences shrink.
          zh: 许多独立的差值累加起来，有大有小、彼此拉平，相对差别反而缩小。
      - text:
          en: They all grow, and their ratios approach 1
          zh: 都变大，而且彼此的比值趋近于 1
        correct: true
      - text:
          en: They all grow by one and the same factor
          zh: 都按完全相同的倍数变大
        why:
          en: >
            That would be harmless. In fact the nearest grows by a far larger factor than the
            farthest.
          zh: 若真如此倒无妨。实际上，最近距离增大的倍数远大于最远距离。
    explanation:
      en: >
        This is the curse of dimensionality: the nearest row is hardly nearer than the farthest, so
        its label says little.
      zh: 这就是维度灾难：最近的样本并不比最远的近多少，它的标签也就没什么参考价值了。

  - id: tree-in-high-dimensions
    lesson: kdtree#curse
    type: single
    prompt:
      en: >
        Prediction on the 64-dimensional digits is slow, and a book recommends a KD-tree. What
        should you expect?
      zh: 在 64 维的手写数字数据上预测很慢，有本书建议改用 KD 树。结果会怎样？
    choices:
      - text:
          en: The same neighbours, found more slowly than by a scan
          zh: 找到的近邻相同，却比暴力搜索还慢
        correct: true
      - text:
          en: The same neighbours, found in about log N steps each
          zh: 找到的近邻相同，每次只需约 log N 步
        why:
          en: That holds below about 20 dimensions. Here hardly any subtree can be skipped.
          zh: 这只在大约 20 维以下成立。在这里几乎没有子树可以跳过。
      - text:
          en: Approximate neighbours, found much faster than by a scan
          zh: 找到的是近似的近邻，但比暴力搜索快得多
        why:
          en: With backtracking a KD-tree is exact. Approximate indexes are other methods.
          zh: 带回溯的 KD 树是精确的，近似搜索是另一类方法。
      - text:
          en: Better neighbours, since the tree ignores weak features
          zh: 找到的近邻更好，因为树会忽略次要特征
        why:
          en: The tree changes how neighbours are found, not how distance is defined.
          zh: 树改变的是找近邻的方式，而不是距离的定义。
    explanation:
      en: >
        A plane's distance uses one coordinate, while the best distance adds up 64. The plane is
        nearly always the nearer, so the search reads almost everything and pays for the tree as
        well.
      zh: 到划分面的距离只涉及一个坐标，而当前最近距离是 64 维累加出来的。划分面几乎总是更近，于是搜索几乎要读遍所有节点，还得额外承担树的开销。

  - id: slow-prediction
    lesson: kdtree#remedies
    type: multiple
    prompt:
      en: >
        Brute-force kNN is too slow on a million rows of 300 features. Which changes make each
        prediction much cheaper?
      zh: 数据有一百万行、300 个特征，暴力搜索的 kNN 太慢。哪些改动能明显降低每次预测的开销？
    choices:
      - text:
          en: Reducing the features to 20 with PCA
          zh: 用 PCA 把特征降到 20 维
        correct: true
      - text:
          en: Keeping a representative tenth of the rows
          zh: 只保留有代表性的十分之一样本
        correct: true
      - text:
          en: Z-scoring every feature before the search
          zh: 搜索前先对每个特征做标准化
        why:
          en: That changes the values, not how many there are.
          zh: 这只改变数值，不改变数值的个数。
      - text:
          en: Lowering k from 15 neighbours to 3
          zh: 把近邻数 k 从 15 降到 3
        why:
          en: All the distances must still be computed to find the nearest 3.
          zh: 要找出最近的 3 个，仍得算完所有距离。
    explanation:
      en: >
        The cost is \(O(N D)\), so cut N or D, and check what accuracy that costs. An approximate
        index is a third way.
      zh: 开销是 \(O(N D)\)，所以要么减小 N，要么减小 D，同时留意准确率损失了多少。近似最近邻索引是第三条路。

cards:
  - id: curse-card
    front:
      en: What is the curse of dimensionality, for kNN?
      zh: 对 kNN 来说，维度灾难指什么？
    back:
      en: >
        In many dimensions the nearest and the farthest rows are almost equally far, so being
        nearest means little.
      zh: 在高维空间中，最近和最远的样本几乎一样远，“最近”也就失去了意义。

  - id: tree-range
    front:
      en: When does a KD-tree beat a scan?
      zh: KD 树何时比暴力搜索快？
    back:
      en: 'With many rows and under about 20 dimensions: about \(O(D \log N)\) against \(O(N D)\).'
      zh: 样本多且维度低于约 20 时：约 \(O(D \log N)\) 对 \(O(N D)\)。

  - id: prune-rule
    front:
      en: When may a KD-tree search skip a subtree?
      zh: KD 树搜索何时可以跳过一棵子树？
    back:
      en: When its splitting plane is farther from the query than the best point so far.
      zh: 当划分面到查询点的距离大于当前的最近距离时。

  - id: build-rule
    front:
      en: How is a KD-tree's node chosen?
      zh: KD 树的节点是怎样选出来的？
    back:
      en: >
        Sort on axis depth % D and take the median. The points before it go left, and the rest go
        right.
      zh: 按第 depth % D 维排序，取中位数所在的点；它之前的点归左子树，之后的归右子树。
