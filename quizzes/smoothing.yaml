id: smoothing
title:
  en: Zero probabilities and smoothing
  zh: 零概率与平滑
order: 5

goals:
  - text:
      en: Smooth counts correctly
      zh: 会正确地做平滑
    tasks: [smoothed_probability, word_probabilities]
    questions: [three-fifteenths, laplace, additive, class-row]
    lesson: smoothing#additive
  - text:
      en: Know what smoothing fixes
      zh: 知道平滑能解决什么
    questions: [zero-veto, rescued-score, outside-vocabulary, extreme-probabilities]
    lesson: smoothing#limits

questions:
  - id: zero-veto
    lesson: smoothing#zero
    type: single
    prompt:
      en: >
        Without smoothing, “free” and “win” give spam a score of 0.144 and other mail 0.0035. A
        third word was seen in other mail but never in spam. What is the spam posterior now?
      zh: 不做平滑时，“free”和“win”使垃圾邮件得分 0.144，正常邮件得分 0.0035。第三个词在正常邮件中出现过，却从未在垃圾邮件中出现。现在垃圾邮件的后验是多少？
    choices:
      - text:
          en: Still 97.6%, since that word is skipped
          zh: 仍是 97.6%，因为这个词会被跳过
        why:
          en: It is in the vocabulary, so it is used. Only words that no class has seen are skipped.
          zh: 它在词表里，所以会参与计算。只有各类都没见过的词才会被跳过。
      - text:
          en: A little lower, as one word of three disagrees
          zh: 略有下降，因为三个词中有一个不支持
        why:
          en: Likelihoods are multiplied, not averaged.
          zh: 似然是相乘的，不是取平均。
      - text:
          en: Exactly 0, whatever the other words say
          zh: 恰好是 0，不管其他词怎么说
        correct: true
      - text:
          en: Undefined, since it needs a division by 0
          zh: 没有定义，因为要除以 0
        why:
          en: The other class still scores above 0, so the evidence does too.
          zh: 另一类的得分仍大于 0，所以边际概率也大于 0。
    explanation:
      en: >
        One factor of 0 wipes out the product. A gap in a small sample is being treated as an
        impossibility, and smoothing is the cure.
      zh: 只要有一个因子是 0，乘积就是 0。有限样本中“没见过”被当成了“不可能”，平滑正是为此而设。

  - id: three-fifteenths
    lesson: smoothing#additive
    type: number
    prompt:
      en: >
        A class has 10 word occurrences in all, 2 of them “offer”. The vocabulary has 5 words. With
        Laplace smoothing, what is the likelihood of “offer” in that class?
      zh: 某类别的总词数是 10，其中“offer”出现 2 次，词表大小为 5。做拉普拉斯平滑后，“offer”在该类中的似然是多少？
    answer: 3/15
    mistakes:
      - answer: 3/10
        why:
          en: >
            You added 1 to the count but nothing to the total. All 5 words gain 1, so the total
            gains 5.
          zh: 你给分子加了 1，分母却没变。5 个词各加 1，总数应加 5。
      - answer: 3/11
        why:
          en: You added 1 to the total. It gains 1 for each of the 5 words.
          zh: 你只给分母加了 1。5 个词各加 1，分母应加 5。
      - answer: 2/15
        why:
          en: You added 5 to the total but nothing to the count.
          zh: 你给分母加了 5，却忘了给分子加 1。
    explanation:
      en: >
        \(\frac{2 + 1}{10 + 5} = \frac{3}{15} = 0.2\). It happens to equal the raw 2/10, because
        this word was already at the uniform share, 1/5.
      zh: \(\frac{2 + 1}{10 + 5} = \frac{3}{15} = 0.2\)。它恰好等于未平滑的 2/10，因为这个词的频率本来就是均匀分布的 1/5。

  - id: laplace
    lesson: smoothing#additive
    type: number
    treats: [denominator-not-smoothed, numerator-not-smoothed, smoothing-precedence]
    draw:
      count: randint(1, 6)
      total: randint(10, 30)
      V: randint(4, 12)
    prompt:
      en: >
        Of a class's <<total>> word occurrences, “cash” makes up <<count>>. The vocabulary has <<V>>
        words. What is the Laplace estimate for “cash”?
      zh: 某类别的总词数是 <<total>>，其中“cash”出现 <<count>> 次，词表大小为 <<V>>。“cash”的拉普拉斯平滑估计是多少？
    answer: smoothed_probability(count, total, V)
    places: 3
    mistakes:
      - answer: (count + 1) / total
        why:
          en: >
            You smoothed only the numerator, so the class's probabilities would sum to more than 1.
          zh: 你只平滑了分子，这样该类各词的概率之和会大于 1。
      - answer: count / (total + V)
        why:
          en: You smoothed only the denominator, so an unseen word would stay at 0.
          zh: 你只平滑了分母，这样没见过的词概率仍是 0。
      - answer: (count + 1) / (total + 1)
        why:
          en: 'The total gains 1 for each word of the vocabulary: <<V>> in all.'
          zh: 词表中每个词都加 1，分母一共要加 <<V>>。
      - answer: count / total
        why:
          en: That is the raw share, with no smoothing.
          zh: 这是未经平滑的频率。
    explanation:
      en: |
        The count gains 1: \(<<count>> + 1 = <<count + 1>>\).
        So does every word, and the total gains V: \(<<total>> + <<V>> = <<total + V>>\).
        \(\frac{<<count + 1>>}{<<total + V>>} \approx <<round(answer, 3)>>\).
      zh: |
        分子加 1：\(<<count>> + 1 = <<count + 1>>\)。
        每个词都加 1，所以分母加 V：\(<<total>> + <<V>> = <<total + V>>\)。
        \(\frac{<<count + 1>>}{<<total + V>>} \approx <<round(answer, 3)>>\)。

  - id: additive
    lesson: smoothing#additive
    type: number
    treats: [alpha-not-times-vocabulary, adds-alpha-once, ignores-alpha]
    draw:
      count: randint(0, 5)
      total: randint(8, 24)
      V: choice([4, 6, 8, 10])
      alpha: choice([0.5, 2, 3])
    prompt:
      en: >
        A word's count is <<count>> in a class whose total is <<total>>. With V = <<V>> and
        \(\alpha = <<alpha>>\), what is its smoothed probability?
      zh: 某个词在一个类别中出现 <<count>> 次，该类总词数是 <<total>>。取 V = <<V>>、\(\alpha = <<alpha>>\)，加性平滑后的概率是多少？
    answer: smoothed_probability(count, total, V, alpha)
    places: 3
    mistakes:
      - answer: (count + alpha) / (total + V)
        why:
          en: You added V to the total. Each word gains α, so the total gains α × V.
          zh: 你给分母加的是 V。每个词加 α，分母应加 α × V。
      - answer: (count + alpha) / (total + alpha)
        why:
          en: You added α to the total once. Add it once for each word.
          zh: 你只给分母加了一个 α，应该每个词各加一个。
      - answer: smoothed_probability(count, total, V)
        why:
          en: That is the value for α = 1.
          zh: 这是 α = 1 时的结果。
      - answer: (count + alpha) / total
        why:
          en: You smoothed only the numerator. The total gains α × V.
          zh: 你只平滑了分子，分母还要加 α × V。
      - answer: count / total
        why:
          en: That is the raw share, with no smoothing.
          zh: 这是未经平滑的频率。
    explanation:
      en: |
        The numerator: \(<<count>> + <<alpha>> = <<count + alpha>>\).
        The denominator: \(<<total>> + <<alpha>> \times <<V>> = <<total + alpha * V>>\).
        \(\frac{<<count + alpha>>}{<<total + alpha * V>>} \approx <<round(answer, 3)>>\).
      zh: |
        分子：\(<<count>> + <<alpha>> = <<count + alpha>>\)。
        分母：\(<<total>> + <<alpha>> \times <<V>> = <<total + alpha * V>>\)。
        \(\frac{<<count + alpha>>}{<<total + alpha * V>>} \approx <<round(answer, 3)>>\)。

  - id: class-row
    lesson: smoothing#table
    type: number
    treats: [pools-classes, seen-words-as-vocabulary]
    draw:
      spam: '[randint(2, 6), 0, randint(1, 5), 0]'
      ham: '[randint(0, 2), randint(2, 6), randint(1, 3), randint(1, 5)]'
    prompt:
      en: >
        The vocabulary is (win, meeting, free, report). Spam's counts are <<spam>> and other mail's
        are <<ham>>. With \(\alpha = 1\), what is the likelihood of “meeting” in spam?
      zh: 词表是 (win, meeting, free, report)。垃圾邮件中各词的次数是 <<spam>>，正常邮件中是 <<ham>>。取 \(\alpha = 1\)，“meeting”在垃圾邮件中的似然是多少？
    answer: word_probabilities([spam, ham])[0][1]
    places: 3
    mistakes:
      - answer: 0
        why:
          en: 'Smoothing is there for exactly this word: its count becomes 1.'
          zh: 平滑针对的正是这种词，它的次数会变成 1。
      - answer: 1 / (sum(spam) + 2)
        why:
          en: You took V to be the 2 words that spam uses. The classes share one vocabulary of 4.
          zh: 你把 V 当成了垃圾邮件用到的 2 个词。各类共用同一个词表，V = 4。
      - answer: 1 / (sum(spam) + sum(ham) + 4)
        why:
          en: You used the total of both classes. Each class has its own.
          zh: 你用了两类的总词数。每个类别要用自己的总词数。
    explanation:
      en: |
        Spam's total is <<sum(spam)>>, and V = 4.
        \(\frac{0 + 1}{<<sum(spam)>> + 4} \approx <<round(answer, 3)>>\).
        Other mail's counts play no part.
      zh: |
        垃圾邮件的总词数是 <<sum(spam)>>，V = 4。
        \(\frac{0 + 1}{<<sum(spam)>> + 4} \approx <<round(answer, 3)>>\)。
        正常邮件的次数与此无关。

  - id: both-parts
    lesson: smoothing#additive
    type: single
    prompt:
      en: When you add \(\alpha\) to each count, why must you add \(\alpha V\) to the total?
      zh: 给每个词的次数加 \(\alpha\) 时，为什么总数必须加 \(\alpha V\)？
    choices:
      - text:
          en: So that a class's word probabilities still sum to 1
          zh: 使一个类别中各词的概率之和仍为 1
        correct: true
      - text:
          en: So that a word's probabilities over the classes sum to 1
          zh: 使一个词在各类别中的概率之和为 1
        why:
          en: Likelihoods sum to 1 over the words of one class, not over the classes.
          zh: 似然是在同一类别内对所有词求和为 1，而不是对类别求和。
      - text:
          en: So that no word's probability differs from its raw share
          zh: 使每个词的概率都与原来的频率相同
        why:
          en: 'They must differ: unseen words gain what frequent words give up.'
          zh: 概率必然会变：没见过的词得到的，正是高频词让出来的。
      - text:
          en: So that the product of many words cannot underflow
          zh: 使许多词的概率连乘时不会下溢
        why:
          en: It still can. Logarithms are the cure for that.
          zh: 下溢照样会发生，那要靠取对数来解决。
    explanation:
      en: >
        V words each gain \(\alpha\) imaginary occurrences, so the total really has grown by
        \(\alpha V\).
      zh: V 个词各多了 \(\alpha\) 次虚拟的出现，总数自然就多了 \(\alpha V\)。

  - id: rescued-score
    lesson: smoothing#limits
    type: number
    prompt:
      en: >
        Spam has the prior 0.3, and two words have likelihoods 0.8 and 0.6 in it. A third, unseen in
        spam, is smoothed to 1/(1000 + V), about 0.0001. Using 0.0001, what is spam's score?
      zh: 垃圾邮件的先验是 0.3，两个词在其中的似然是 0.8 和 0.6。第三个词在垃圾邮件中没出现过，平滑后为 1/(1000 + V)，约 0.0001。按 0.0001 计算，垃圾邮件的得分是多少？
    answer: 0.0000144
    mistakes:
      - answer: 0.000048
        why:
          en: >
            That is the product of the likelihoods alone. Multiply by the prior.
          zh: 这只是似然的乘积，还要乘以先验。
      - answer: 0
        why:
          en: That was the score before smoothing.
          zh: 这是平滑之前的得分。
      - answer: 0.144
        why:
          en: The third word is in the vocabulary, so its likelihood is a factor too.
          zh: 第三个词在词表里，它的似然也要乘进去。
    explanation:
      en: >
        \(0.3 \times 0.8 \times 0.6 \times 0.0001 = 0.0000144\). It is small, but no longer 0, so
        the other words count again.
      zh: \(0.3 \times 0.8 \times 0.6 \times 0.0001 = 0.0000144\)。虽然很小，但不再是 0，其他词又能起作用了。

  - id: outside-vocabulary
    lesson: smoothing#limits
    type: single
    treats: [scores-unknown-words]
    prompt:
      en: >
        “quantum” is in no training text. It appears in a test email, and \(\alpha = 1\). What does
        it contribute?
      zh: “quantum”没有出现在任何训练文本中，却出现在一封测试邮件里，\(\alpha = 1\)。它起什么作用？
    choices:
      - text:
          en: A factor of 1/(total + V) in each class's score
          zh: 给每一类的得分乘上 1/(总词数 + V)
        why:
          en: That is for a word in the vocabulary that one class never used.
          zh: 这适用于词表里有、只是某一类没用过的词。
      - text:
          en: 'Nothing: it is dropped before the model sees it'
          zh: 不起作用，它在进入模型之前就被丢掉了
        correct: true
      - text:
          en: A factor of 0, which makes every class score 0
          zh: 给每一类的得分乘上 0，使得分全为 0
        why:
          en: It has no column, so it has no likelihood at all, not even 0.
          zh: 它没有对应的列，也就根本没有似然，连 0 也不是。
      - text:
          en: A new column, which raises V by 1 for this email
          zh: 新增一列，使这封邮件的 V 增加 1
        why:
          en: The vocabulary is fixed when the model is trained.
          zh: 词表在训练时就固定了。
    explanation:
      en: >
        The vectoriser counts only the vocabulary's words, whatever α is. Smoothing rescues a known
        word that one class has not seen.
      zh: 不论 α 取多少，向量化都只统计词表里的词。平滑挽救的是词表里有、但某一类没见过的词。

  - id: huge-alpha
    lesson: smoothing#additive
    type: single
    prompt:
      en: What happens to multinomial naive Bayes as \(\alpha\) becomes enormous?
      zh: \(\alpha\) 变得极大时，多项式朴素贝叶斯会怎样？
    choices:
      - text:
          en: The posterior approaches an even split
          zh: 后验趋近于各类均等
        why:
          en: The likelihoods become even, but α does not touch the prior.
          zh: 变得均等的是似然，α 并不影响先验。
      - text:
          en: The model overfits the rarest words
          zh: 模型会对罕见词过拟合
        why:
          en: That is the danger of a tiny α. A large one underfits.
          zh: 那是 α 太小的风险，α 太大会欠拟合。
      - text:
          en: Every likelihood approaches 1
          zh: 每个似然都趋近于 1
        why:
          en: The denominator grows V times as fast, so each approaches 1/V.
          zh: 分母的增速是分子的 V 倍，所以每个似然趋近于 1/V。
      - text:
          en: The posterior approaches the prior
          zh: 后验越来越接近类别的先验
        correct: true
    explanation:
      en: >
        The imaginary counts drown the real ones. Every word gets about 1/V in every class, and only
        the prior is left to decide.
      zh: 虚拟次数淹没了真实次数，每个词在每一类中的概率都约为 1/V，只剩下先验起作用。

  - id: extreme-probabilities
    lesson: smoothing#limits
    type: single
    prompt:
      en: >
        With \(\alpha = 1\) and log scores, long emails still get probabilities like 0.999999 or
        0.000001. What is the likeliest cause?
      zh: 已经取 \(\alpha = 1\) 并使用对数得分，长邮件的概率仍是 0.999999 或 0.000001 这样的值。最可能的原因是什么？
    choices:
      - text:
          en: Some word still has a likelihood of 0 in one class
          zh: 仍有某个词在某一类中的似然为 0
        why:
          en: With α above 0, no likelihood is 0.
          zh: 只要 α 大于 0，就没有似然会是 0。
      - text:
          en: Words outside the vocabulary are not being smoothed
          zh: 词表之外的词没有得到平滑
        why:
          en: They are dropped, and move the probability neither way.
          zh: 这些词被直接丢掉，不会把概率推向任何一边。
      - text:
          en: The model really is wrong just once in a million
          zh: 模型确实一百万次才会错一次
        why:
          en: 'Check on held-out mail: it is usually wrong far more often than it claims.'
          zh: 用留出的邮件检验就会发现，它出错的频率通常远高于它自称的。
      - text:
          en: Related words are counted as independent evidence
          zh: 彼此相关的词被当成了独立的证据
        correct: true
    explanation:
      en: >
        Hundreds of overlapping clues are multiplied as if each were new. Smoothing removes exact
        zeros; trustworthy probabilities need calibration.
      zh: 几百条彼此重叠的线索被当作全新的证据连乘。平滑只能消除恰好为 0 的情况，要让概率可信还得做校准。

cards:
  - id: smooth-both
    front:
      en: What does additive smoothing change?
      zh: 加性平滑改动了什么？
    back:
      en: >
        Numerator and denominator together:
        \(\frac{\text{count} + \alpha}{\text{total} + \alpha V}\).
      zh: 分子和分母要一起改：\(\frac{\text{次数} + \alpha}{\text{总词数} + \alpha V}\)。

  - id: zero-card
    front:
      en: Why is one likelihood of 0 so harmful?
      zh: 为什么一个似然为 0 就会造成大问题？
    back:
      en: Likelihoods are multiplied, so it rules out the class whatever the other words say.
      zh: 似然是连乘的，一个 0 就否决了整个类别，其他词再有力也没用。

  - id: unseen-card
    front:
      en: Which unseen words does smoothing help?
      zh: 平滑对哪种“没见过的词”有用？
    back:
      en: Those in the vocabulary that one class never used. Words outside it are dropped.
      zh: 词表里有、但某一类没用过的词。词表之外的词会被直接丢掉。

  - id: alpha-card
    front:
      en: What do a tiny α and a huge α do?
      zh: α 极小和极大时各会怎样？
    back:
      en: >
        A tiny one trusts rare counts and overfits. A huge one flattens the likelihoods and leaves
        the prior.
      zh: α 极小时过分相信偶然的次数，会过拟合；α 极大时似然被抹平，只剩先验。
