id: evaluation
title:
  en: Honest evaluation
  zh: 如实评估模型
order: 8

goals:
  - text:
      en: Tune without leaking
      zh: 调参时不泄漏数据
    tasks: [scale_split, vectorize_split, text_pipeline, out_of_fold_probabilities, tune_knn,
      tune_spam]
    questions: [vocabulary-first, what-leaks, scale-before-folds, split-by-what]
    lesson: pipeline#leakage
  - text:
      en: Judge a classifier's output
      zh: 会评价分类结果
    tasks: [topic_probabilities, confusion_counts, brier_score]
    questions: [confusion, brier, calibration, tiny-test]
    lesson: newsgroups#confusion

questions:
  - id: vocabulary-first
    lesson: pipeline#leakage
    type: single
    treats: [vocabulary-leak]
    prompt:
      en: >
        You build the vocabulary from all the emails, and only then split them into training and
        test sets. What is wrong?
      zh: 你先用全部邮件建好词表，然后才划分训练集和测试集。问题出在哪里？
    choices:
      - text:
          en: Nothing, since a vocabulary uses none of the labels
          zh: 没有问题，因为建词表没有用到标签
        why:
          en: >
            A leak needs no labels. Test-only words gain columns and change V, and so every
            likelihood.
          zh: 不用标签也会泄漏。只在测试集中出现的词有了自己的列，V 变了，每个似然也跟着变。
      - text:
          en: Words found only in test emails make every score 0
          zh: 只在测试邮件中出现的词会使得分全为 0
        why:
          en: Smoothing keeps them above 0. Nothing crashes, which is why this leak is easy to miss.
          zh: 平滑使它们大于 0。程序不会出错，所以这种泄漏很容易被忽视。
      - text:
          en: The test emails have helped to shape the model's features
          zh: 模型有哪些特征，有一部分是由测试邮件决定的
        correct: true
      - text:
          en: The test set should have had a vocabulary of its own
          zh: 应该给测试集单独建一个词表
        why:
          en: Then its columns would not mean what the model learnt.
          zh: 那样各列的含义就与模型学到的对不上了。
    explanation:
      en: >
        The vocabulary is learnt, like any parameter. Split first, fit it on the training texts, and
        only transform the test texts, as you will have to with tomorrow's mail.
      zh: 词表和其他参数一样是学出来的。应先划分，只在训练文本上建词表，对测试文本只做转换，就像对待将来的新邮件一样。

  - id: what-leaks
    lesson: pipeline#leakage
    type: multiple
    treats: [scaler-leak, idf-leak]
    prompt:
      en: Which of these leak if they are done on all the rows, before the split?
      zh: 下列操作如果在划分之前对全部数据进行，哪些会造成数据泄漏？
    choices:
      - text:
          en: Z-scoring each column of features
          zh: 对每一列特征做 z-score 标准化
        correct: true
      - text:
          en: Computing the IDF weights
          zh: 计算 IDF 权重
        correct: true
      - text:
          en: Keeping the 1,000 commonest words
          zh: 只保留最常见的 1000 个词
        correct: true
      - text:
          en: Putting every text in lower case
          zh: 把每条文本都转成小写
        why:
          en: Each text is changed on its own. Nothing is learnt from the others.
          zh: 每条文本各自转换，没有从其他文本学到任何东西。
      - text:
          en: Dividing pixels by their known limit, 16
          zh: 把像素值除以已知的上限 16
        why:
          en: The constant comes from the format, not from the rows.
          zh: 这个常数来自数据格式，不是从样本中算出来的。
    explanation:
      en: >
        Ask whether changing a test row could change how a training row is represented. Means, IDF
        weights and word rankings all depend on other rows.
      zh: 可以这样自问：改动一个测试样本，会不会改变训练样本的表示？均值、IDF 权重和词频排名都依赖于其他样本。

  - id: scale-before-folds
    lesson: pipeline#folds
    type: single
    treats: [fold-leak]
    prompt:
      en: >
        A digits lab fits the scaler on the whole training set, then cross-validates k on the scaled
        rows. The test set is untouched. Is that sound?
      zh: 某个手写数字实验先在整个训练集上拟合标准化器，再用标准化后的数据交叉验证选 k，测试集没有动过。这样做对吗？
    choices:
      - text:
          en: 'Yes: only the rows of the final test set can ever cause a leak'
          zh: 对，只有最终的测试集才可能造成泄漏
        why:
          en: Within cross-validation, the validation fold plays the test set's part.
          zh: 在交叉验证中，验证折扮演的就是测试集的角色。
      - text:
          en: 'Yes: a scaler ignores the labels, so it cannot alter which setting wins'
          zh: 对，标准化器不看标签，不会影响参数的选择
        why:
          en: It changes the distances, and so the scores that the choice rests on.
          zh: 它会改变距离，进而改变选参所依据的分数。
      - text:
          en: 'No: the scaler should have been fitted on the test set as well'
          zh: 不对，拟合标准化器时应该把测试集也包括进来
        why:
          en: 'That makes it worse: the final score would be tainted too.'
          zh: 那样更糟，连最终的分数也不可信了。
      - text:
          en: 'No: each validation fold has helped to scale its training folds'
          zh: 不对，每个验证折都参与了对应训练折的标准化
        correct: true
    explanation:
      en: >
        Put the scaler in a pipeline, so that each fold fits its own. On digits the leaky search
        picks k = 5 with distance weights and reports 97.63%; the sound one picks k = 5 with equal
        votes and reports 97.49%.
      zh: 应把标准化器放进流水线，让每一折各自拟合。在手写数字上，有泄漏的搜索选出 k = 5、距离加权，得分 97.63%；正确的做法选出 k = 5、等权投票，得分 97.49%。

  - id: leak-scored-higher
    lesson: pipeline#folds
    type: single
    prompt:
      en: >
        On 360 test digits, the search with a leak across folds scores 96.67% and the sound one
        96.39%. What should you conclude?
      zh: 在 360 张测试图片上，折间有泄漏的搜索得到 96.67%，正确的做法得到 96.39%。应该得出什么结论？
    choices:
      - text:
          en: The gap is one image, which is well within chance
          zh: 只差一张图片，完全可能是偶然
        correct: true
      - text:
          en: The leak makes better models, so it is worth keeping
          zh: 泄漏能带来更好的模型，值得保留
        why:
          en: Another split could well reverse so small a gap.
          zh: 差距这么小，换一种划分就可能反过来。
      - text:
          en: Leaks are harmless whenever the test score holds up
          zh: 只要测试分数没下降，泄漏就无害
        why:
          en: This one is mild. The same habit with feature selection can inflate a score greatly.
          zh: 这次的泄漏较轻。同样的习惯用在特征选择上，就可能使分数严重虚高。
      - text:
          en: The sound search must have a bug, as it scored lower
          zh: 正确做法的分数更低，说明它的代码有错
        why:
          en: A sound method promises an honest estimate, not the higher one.
          zh: 正确的方法保证的是估计可信，而不是分数更高。
    explanation:
      en: >
        348 right against 347 tells you nothing about which is better. Judge a procedure by what it
        was allowed to see.
      zh: 答对 348 张与 347 张，说明不了谁更好。评判一个流程，要看它接触了哪些数据。

  - id: best-of-many
    lesson: pipeline#tuning
    type: single
    treats: [selects-on-test]
    prompt:
      en: >
        You try 200 settings, and report the best test accuracy among them. What will that setting
        probably score on fresh data?
      zh: 你试了 200 组参数，报告了其中最高的测试准确率。这组参数在全新的数据上大概会怎样？
    choices:
      - text:
          en: The same, as no model was fitted on the test rows
          zh: 一样，因为没有模型在测试样本上训练过
        why:
          en: Choosing among models is fitting too.
          zh: 在多个模型中做选择，也是一种拟合。
      - text:
          en: More, as so wide a search finds a robust setting
          zh: 更高，因为搜得这么广，找到的参数很稳健
        why:
          en: The more you try, the luckier the winner is likely to be.
          zh: 试得越多，胜出者靠运气的成分往往越大。
      - text:
          en: Less, as it was picked partly for its luck on those rows
          zh: 更低，因为它之所以被选中，有一部分靠的是运气
        correct: true
      - text:
          en: More or less, with the same chance of either
          zh: 可能高也可能低，两者机会相等
        why:
          en: That is true of a setting fixed beforehand, not of the maximum of 200.
          zh: 事先定好的参数才是这样，200 个中的最大值则不然。
    explanation:
      en: >
        Each score is skill plus noise, and taking the maximum favours good noise. Choose by
        cross-validation, and keep the test set for one measurement.
      zh: 每个分数都是真实水平加上噪声，取最大值会偏向噪声有利的那个。应该用交叉验证来选，测试集只留作最后一次评估。

  - id: refit
    lesson: pipeline#tuning
    type: single
    treats: [trains-on-test, no-refit]
    prompt:
      en: >
        Cross-validation has chosen α. On which rows do you fit the model whose test score you will
        report?
      zh: 交叉验证已经选好了 α。要报告测试分数的那个模型，应该用哪些数据来训练？
    choices:
      - text:
          en: The training and test rows together
          zh: 训练样本加上测试样本
        why:
          en: Then the test would ask about rows that the model has learnt.
          zh: 那样测试考的就是模型学过的样本了。
      - text:
          en: All the training rows, in one fit
          zh: 各折合起来的全部训练样本
        correct: true
      - text:
          en: The fit rows of the best fold
          zh: 得分最高那一折的训练部分
        why:
          en: That fold probably had easy validation rows, and you would waste data.
          zh: 那一折多半只是验证样本较容易，而且这样浪费了数据。
      - text:
          en: Only the last validation fold
          zh: 只用最后一个验证折
        why:
          en: That is a fraction of the data, and nothing singles it out.
          zh: 那只是一小部分数据，也没有任何特殊之处。
    explanation:
      en: >
        The folds have done their job once α is chosen. Fit again on all the training rows,
        preprocessing included, then predict the test rows.
      zh: α 选定后，各折的任务就完成了。用全部训练样本重新拟合（包括预处理），再预测测试样本。

  - id: fold-positions
    lesson: pipeline#rows
    type: single
    treats: [positions-as-rows]
    prompt:
      en: >
        train is (7, 2, 9, 4). A fold, given as positions within the training part, validates on (0,
        2). Which rows of the whole data are those?
      zh: train 是 (7, 2, 9, 4)。某一折以“训练部分中的位置”给出，验证部分是 (0, 2)。它们是完整数据的哪几行？
    choices:
      - text:
          en: Rows 0 and 2
          zh: 第 0 行和第 2 行
        why:
          en: Those are the positions themselves. Row 0 is not in train, and may be a test row.
          zh: 这只是位置本身。第 0 行不在 train 中，还可能是测试样本。
      - text:
          en: Rows 2 and 7
          zh: 第 2 行和第 7 行
        why:
          en: That sorts train first. Positions refer to it as it is given.
          zh: 这是先把 train 排了序。位置是相对于原来的顺序而言的。
      - text:
          en: Rows 7 and 9
          zh: 第 7 行和第 9 行
        correct: true
      - text:
          en: Rows 2 and 4
          zh: 第 2 行和第 4 行
        why:
          en: Those are the rows left for fitting.
          zh: 这是留下来用于拟合的两行。
    explanation:
      en: >
        Cross-validation sees only X[train], so position i means row train[i]. Using positions on
        all of X can draw test rows into the search.
      zh: 交叉验证只看得到 X[train]，所以位置 i 指的是第 train[i] 行。把位置直接用在整个 X 上，可能会把测试样本带进调参过程。

  - id: row-order
    lesson: pipeline#rows
    type: single
    treats: [wrong-row-order]
    prompt:
      en: >
        Two folds validate rows (0, 2) and (1, 3). You join their predictions end to end, and score
        them against the labels in row order. What happens?
      zh: 两折的验证样本分别是第 (0, 2) 行和第 (1, 3) 行。你把两折的预测首尾拼接，再与按行排列的标签对比打分。会发生什么？
    choices:
      - text:
          en: Nothing is wrong, as each row is predicted just once
          zh: 没有问题，因为每一行都恰好预测了一次
        why:
          en: All the predictions are there, but in the order 0, 2, 1, 3.
          zh: 预测确实齐全，但顺序成了 0、2、1、3。
      - text:
          en: Rows 1 and 2 are scored against each other's labels
          zh: 第 1 行和第 2 行的预测与标签错位了
        correct: true
      - text:
          en: NumPy raises an error, as the shapes do not match
          zh: 形状不匹配，NumPy 会报错
        why:
          en: Both have four entries, so the mix-up is silent.
          zh: 两者都是四个元素，所以错位了也不会报错。
      - text:
          en: The folds leak into each other, which inflates the score
          zh: 两折之间发生了数据泄漏，使分数虚高
        why:
          en: No model has seen its own validation rows. The mix-up usually lowers the score.
          zh: 没有哪个模型见过自己的验证样本。错位通常只会拉低分数。
    explanation:
      en: 'Write each fold''s predictions back to their own places: out[validate] = predictions.'
      zh: 应把每一折的预测写回各自的位置：out[validate] = predictions。

  - id: split-by-what
    lesson: pipeline#splits
    type: multiple
    prompt:
      en: >
        A spam filter must work on next month's mail, from new senders. Which of these make its test
        score too optimistic?
      zh: 垃圾邮件过滤器要处理的是下个月来自新发件人的邮件。下列哪些情况会使测试分数过于乐观？
    choices:
      - text:
          en: Copies of one message on both sides of the split
          zh: 同一封邮件的副本分别落在训练集和测试集
        correct: true
      - text:
          en: The same share of spam on both sides of the split
          zh: 训练集和测试集中垃圾邮件的比例相同
        why:
          en: Stratifying only keeps the classes in proportion. It passes on no message's content.
          zh: 分层抽样只是保持类别比例，不会泄露任何邮件的内容。
      - text:
          en: Common words such as “free” on both sides
          zh: 两边都出现“free”这样的常见词
        why:
          en: Shared words are what the model is meant to generalise from.
          zh: 模型本来就是靠共有的词来泛化的。
      - text:
          en: Training on mail that is newer than the test mail
          zh: 训练邮件比测试邮件还新
        correct: true
      - text:
          en: One sender's mail on both sides of the split
          zh: 同一发件人的邮件分别落在两边
        correct: true
    explanation:
      en: >
        The split should imitate real use: remove duplicates, keep each sender on one side, and test
        on the latest mail.
      zh: 划分应模拟真实的使用场景：去掉重复邮件，同一发件人只放在一边，并用最新的邮件做测试。

  - id: tiny-test
    lesson: pipeline#splits
    type: single
    prompt:
      en: >
        On 16 short texts, a leak-free search picks α = 0.5. Its F1 is 1.0 in cross-validation, and
        1.0 on the 4 test texts. What has been shown?
      zh: 在 16 条短文本上，没有泄漏的搜索选出 α = 0.5，交叉验证的 F1 是 1.0，在 4 条测试文本上也是 1.0。这说明了什么？
    choices:
      - text:
          en: That the pipeline runs, and little about real mail
          zh: 流程跑得通，但说明不了它在真实邮件上的表现
        correct: true
      - text:
          en: That the filter is ready, since two scores agree
          zh: 两个分数一致，过滤器可以上线了
        why:
          en: A filter that is right 80% of the time still gets four out of four 41% of the time.
          zh: 正确率只有 80% 的过滤器，也有 41% 的机会四条全对。
      - text:
          en: That 0.5 is the best α for spam filters in general
          zh: 对垃圾邮件过滤来说，0.5 就是最好的 α
        why:
          en: On so few easy texts settings readily tie, and the first one wins.
          zh: 文本又少又简单，不同参数很容易并列，排在最前的就胜出了。
      - text:
          en: That there is a leak after all, as no model is perfect
          zh: 其实还是有泄漏，因为模型不可能完美
        why:
          en: A perfect score on four easy texts needs no leak.
          zh: 在四条简单的文本上得满分，用不着泄漏。
    explanation:
      en: >
        A sound method cannot make up for a tiny sample. One error would have moved the accuracy by
        25 points.
      zh: 方法再规范，也弥补不了样本太少。只要错一条，准确率就会变动 25 个百分点。

  - id: f-one
    lesson: pipeline#tuning
    type: number
    treats: [wrong-metric]
    prompt:
      en: >
        Of 100 emails, 10 are spam. A filter flags 5 emails, and 4 of those are spam. What is its F1
        for spam?
      zh: 100 封邮件中有 10 封是垃圾邮件。过滤器标记了 5 封，其中 4 封确实是垃圾邮件。它对垃圾邮件的 F1 是多少？
    answer: 8/15
    places: 3
    mistakes:
      - answer: 0.93
        why:
          en: That is the accuracy, which the 89 easy good emails flatter.
          zh: 这是准确率，它被 89 封判对的正常邮件抬高了。
      - answer: 0.8
        why:
          en: That is the precision alone.
          zh: 这只是精确率。
      - answer: 0.4
        why:
          en: That is the recall alone.
          zh: 这只是召回率。
      - answer: 0.6
        why:
          en: That is the plain mean of precision and recall. F1 is their harmonic mean.
          zh: 这是精确率和召回率的算术平均，F1 是调和平均。
    explanation:
      en: >
        There are 4 hits, 1 false alarm and 6 misses:
        \(\frac{2 \times 4}{2 \times 4 + 1 + 6} \approx 0.533\). Flagging nothing at all would be
        90% accurate.
      zh: 命中 4 封，误报 1 封，漏报 6 封：\(\frac{2 \times 4}{2 \times 4 + 1 + 6} \approx 0.533\)。而一封都不标记，准确率也有 90%。

  - id: confusion
    lesson: newsgroups#confusion
    type: single
    treats: [confusion_counts/transposed, ignores-label-order, drops-absent-class]
    prompt:
      en: >
        With the labels given as (spam, ham), this course's confusion_counts returns the rows (8, 2)
        and (5, 85). How many good emails were called spam?
      zh: 标签顺序指定为 (spam, ham)，本课程的 confusion_counts 返回的混淆矩阵两行是 (8, 2) 和 (5, 85)。有多少封正常邮件被判成了垃圾邮件？
    choices:
      - text: 2
        why:
          en: >
            That is spam called ham. Rows are the truth, and they follow the given order, not the
            sorted one.
          zh: 这是被判成正常邮件的垃圾邮件。行表示真实标签，且按给定的顺序排列，而不是按字母排序。
      - text: 7
        why:
          en: That adds both kinds of error.
          zh: 这是两种错误的总数。
      - text: 13
        why:
          en: That is all the mail that was called spam, rightly or wrongly.
          zh: 这是所有被判为垃圾邮件的数量，判对的也算在内了。
      - text: 5
        correct: true
    explanation:
      en: >
        Take the row of the true label, ham, and the column of the prediction, spam. Each given
        label has its row and column, even if it never occurs.
      zh: 找真实标签 ham 所在的行、预测标签 spam 所在的列。每个给定的标签都占一行一列，即使它从未出现。

  - id: brier
    lesson: newsgroups#brier
    type: number
    prompt:
      en: >
        Two emails are both spam. A model gives them (spam, ham) probabilities of (0.9, 0.1) and
        (0.4, 0.6). What is the Brier score, summed over the classes and averaged over the emails?
      zh: 两封邮件都是垃圾邮件。模型给出的 (spam, ham) 概率是 (0.9, 0.1) 和 (0.4, 0.6)。Brier 分数（对类别求和、对邮件取平均）是多少？
    answer: 0.37
    mistakes:
      - answer: 0.35
        why:
          en: That is the mean absolute error. The Brier score squares each error.
          zh: 这是平均绝对误差。Brier 分数要把每个误差平方。
      - answer: 0.185
        why:
          en: That counts one class only, or halves the sum. Here both columns count.
          zh: 你只算了一个类别，或者把结果减半了。这里两列都要算。
      - answer: 0.74
        why:
          en: That is the sum over the emails. Divide by 2.
          zh: 这是两封邮件的总和，还要除以 2。
      - answer: 0.5
        why:
          en: That is the error rate. The Brier score uses the probabilities.
          zh: 这是错误率。Brier 分数用的是概率。
    explanation:
      en: >
        The truth is (1, 0) both times. The errors are \(0.1^2 + 0.1^2 = 0.02\) and
        \(0.6^2 + 0.6^2 = 0.72\), whose mean is 0.37.
      zh: 两封邮件的真实值都是 (1, 0)。误差分别是 \(0.1^2 + 0.1^2 = 0.02\) 和 \(0.6^2 + 0.6^2 = 0.72\)，平均为 0.37。

  - id: calibration
    lesson: newsgroups#calibration
    type: single
    prompt:
      en: >
        A filter is right 90% of the time, and claims to be 99.9% sure of every answer. How would
        you describe it?
      zh: 某过滤器的准确率是 90%，但它对每个判断都声称有 99.9% 的把握。该怎样评价它？
    choices:
      - text:
          en: Well calibrated, as both figures are high
          zh: 校准良好，因为两个数都很高
        why:
          en: It promises 1 error in 1,000 and makes 100.
          zh: 它声称一千次只错一次，实际却错一百次。
      - text:
          en: Underconfident, as it never claims 100%
          zh: 不够自信，因为它从不给出 100%
        why:
          en: Its confidence is above its accuracy, so it is overconfident.
          zh: 它的把握高于实际准确率，属于过度自信。
      - text:
          en: Fairly accurate, but badly calibrated
          zh: 比较准确，但校准很差
        correct: true
      - text:
          en: Useless, as its probabilities are wrong
          zh: 毫无用处，因为它的概率是错的
        why:
          en: Its labels are still right nine times in ten.
          zh: 它给出的标签十次里仍有九次是对的。
    explanation:
      en: >
        Accuracy asks whether the top class is right. Calibration asks whether claims of 90% come
        true 90% of the time. Naive Bayes is often good at the first and poor at the second.
      zh: 准确率看的是概率最大的类别对不对；校准看的是声称 90% 的事是否真有 90% 发生。朴素贝叶斯常常前者不错，后者很差。

  - id: explain-vocabulary
    lesson: pipeline#leakage
    type: explain
    prompt:
      en: Building a vocabulary uses no labels. Why is it still wrong to build it before the split?
      zh: 建词表用不到标签，为什么在划分数据之前建词表仍然是错的？
    explanation:
      en: >
        The vocabulary is learnt from data, so it is part of the model. Test words add columns and
        enlarge V, which changes every smoothed likelihood, and words that real use would drop get
        a score. The test then no longer measures the model on unseen text. Split first, and build
        the vocabulary from the training texts alone, anew in each fold.
      zh: 词表是从数据中学来的，所以是模型的一部分。测试集的词会增加列数、增大 V，从而改变每一个平滑后的似然；实际使用时本该丢弃的词也会参与打分。这样，测试衡量的就不再是模型在未见过的文本上的表现。应当先划分，只用训练文本建词表，并且在每一折里重新建。

cards:
  - id: vocabulary-card
    front:
      en: Is building the vocabulary part of training?
      zh: 建词表算不算训练的一部分？
    back:
      en: Yes. Fit it after the split, on the training texts alone, and anew in every fold.
      zh: 算。要在划分之后只用训练文本来建，而且每一折都要重建。

  - id: pipeline-card
    front:
      en: Why put preprocessing inside the pipeline?
      zh: 为什么要把预处理放进流水线？
    back:
      en: So that cross-validation fits it again in each fold, without the validation rows.
      zh: 这样交叉验证才会在每一折重新拟合它，不会用到验证样本。

  - id: calibration-card
    front:
      en: How does calibration differ from accuracy?
      zh: 校准与准确率有什么不同？
    back:
      en: >
        Accuracy is how often the label is right. Calibration is whether the stated probabilities
        come true at that rate.
      zh: 准确率是标签判对的比例；校准是给出的概率与实际发生的频率是否相符。

  - id: split-card
    front:
      en: What can spoil a random split of emails?
      zh: 随机划分邮件数据可能有哪些隐患？
    back:
      en: >
        Duplicates, shared senders and time. Each lets the test set resemble training more than new
        mail will.
      zh: 重复邮件、相同的发件人、时间顺序。它们都会让测试集比真正的新邮件更像训练集。
