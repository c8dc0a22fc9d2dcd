id: bayes
title:
  en: Bayes' rule
  zh: 贝叶斯公式
order: 4

goals:
  - text:
      en: Turn a prior into a posterior
      zh: 会由先验求后验
    tasks: [posterior]
    questions: [name-the-terms, free-word, two-words, drop-evidence]
    lesson: smoothing#bayes
  - text:
      en: State the naive assumption
      zh: 说清“朴素”的假设
    questions: [conditional-independence, not-independent, double-counting]
    lesson: smoothing#naive

questions:
  - id: name-the-terms
    lesson: smoothing#bayes
    type: single
    prompt:
      en: A filter sees the word “free”. Which quantity is the likelihood?
      zh: 过滤器看到了单词“free”。下面哪个量是似然？
    choices:
      - text:
          en: The share of mail with “free” that is spam
          zh: 含“free”的邮件中垃圾邮件的比例
        why:
          en: That is the posterior, the thing we want to find.
          zh: 这是后验，也就是我们要求的量。
      - text:
          en: The share of all the mail that is spam
          zh: 全部邮件中垃圾邮件的比例
        why:
          en: 'That is the prior: what we believe before reading a word.'
          zh: 这是先验，即还没看内容时的判断。
      - text:
          en: The share of all mail that contains “free”
          zh: 全部邮件中含“free”的比例
        why:
          en: That is the evidence, which is the same for both classes.
          zh: 这是边际概率（证据），对两个类别都一样。
      - text:
          en: The share of spam that contains “free”
          zh: 垃圾邮件中含“free”的比例
        correct: true
    explanation:
      en: >
        In \(P(c \mid x) = \frac{P(x \mid c) P(c)}{P(x)}\), the likelihood \(P(x \mid c)\) supposes
        the class and asks about the data.
      zh: 在 \(P(c \mid x) = \frac{P(x \mid c) P(c)}{P(x)}\) 中，似然 \(P(x \mid c)\) 是先假定类别，再问数据出现的可能性。

  - id: free-word
    lesson: smoothing#shares
    type: number
    prompt:
      en: >
        Of 100 emails, 30 are spam and 70 are not. “free” is in 24 of the spam and 7 of the others.
        What is the probability that an email with “free” is spam?
      zh: 100 封邮件中有 30 封垃圾邮件、70 封正常邮件，其中含“free”的分别有 24 封和 7 封。一封含“free”的邮件是垃圾邮件的概率是多少？
    answer: 24/31
    places: 3
    mistakes:
      - answer: 0.8
        why:
          en: >
            24/30 is the likelihood: how often spam has the word. The question runs the other way.
          zh: 24/30 是似然，即垃圾邮件中出现该词的比例。题目问的方向正好相反。
      - answer: 0.24
        why:
          en: >
            That is the share of all mail that is spam with “free”. Divide by the share with “free”,
            0.31.
          zh: 这是“既是垃圾邮件又含 free”的概率，还要除以含“free”的概率 0.31。
      - answer: 8/9
        why:
          en: You compared the likelihoods 0.8 and 0.1 as if the classes were equally common.
          zh: 你直接比较了似然 0.8 和 0.1，相当于认为两类邮件一样多。
    explanation:
      en: '24 + 7 = 31 emails have the word, and 24 of them are spam: \(24/31 \approx 77.4\%\).'
      zh: 含这个词的邮件共 24 + 7 = 31 封，其中 24 封是垃圾邮件：\(24/31 \approx 77.4\%\)。

  - id: one-word
    lesson: smoothing#bayes
    type: number
    treats: [ignores-prior]
    draw:
      p: choice([0.1, 0.2, 0.3, 0.4])
      a: choice([0.5, 0.6, 0.7, 0.8, 0.9])
      b: choice([0.05, 0.1, 0.2, 0.3])
    prompt:
      en: >
        The prior of spam is <<p>>. “prize” has the likelihood <<a>> in spam and <<b>> in other
        mail. What is \(P(\text{spam} \mid \text{prize})\)?
      zh: 垃圾邮件的先验是 <<p>>。“prize”在垃圾邮件中的似然是 <<a>>，在正常邮件中是 <<b>>。\(P(\text{垃圾邮件} \mid \text{prize})\) 是多少？
    answer: posterior([p, 1 - p], [[a], [b]])[0]
    places: 3
    mistakes:
      - answer: a / (a + b)
        why:
          en: You left out the priors. Spam is the rarer class, and that counts against it.
          zh: 你漏掉了先验。垃圾邮件本来就较少，这一点也要算进去。
      - answer: p * a
        why:
          en: That is spam's score. Divide it by the sum of both scores.
          zh: 这只是垃圾邮件的得分，还要除以两类得分之和。
      - answer: a
        why:
          en: That is the likelihood, which runs the other way.
          zh: 这是似然，条件的方向正好相反。
    explanation:
      en: |
        Spam scores \(<<p>> \times <<a>> = <<p * a>>\).
        Other mail scores \(<<1 - p>> \times <<b>> = <<(1 - p) * b>>\).
        The posterior is \(\frac{<<p * a>>}{<<p * a>> + <<(1 - p) * b>>} \approx <<round(answer, 3)>>\).
      zh: |
        垃圾邮件的得分：\(<<p>> \times <<a>> = <<p * a>>\)。
        正常邮件的得分：\(<<1 - p>> \times <<b>> = <<(1 - p) * b>>\)。
        后验：\(\frac{<<p * a>>}{<<p * a>> + <<(1 - p) * b>>} \approx <<round(answer, 3)>>\)。

  - id: evidence
    lesson: smoothing#naive
    type: number
    prompt:
      en: >
        The priors are 0.3 for spam and 0.7 for other mail. “free” has likelihoods 0.8 and 0.1, and
        “win” has 0.6 and 0.05. Under naive Bayes, what is the evidence for an email with both
        words?
      zh: 垃圾邮件和正常邮件的先验是 0.3 和 0.7。“free”在两类中的似然是 0.8 和 0.1，“win”是 0.6 和 0.05。按朴素贝叶斯，同时含这两个词的邮件的边际概率是多少？
    answer: 0.1475
    places: 4
    mistakes:
      - answer: 0.144
        why:
          en: That is spam's score alone. The evidence adds the scores of all the classes.
          zh: 这只是垃圾邮件的得分。边际概率是所有类别得分之和。
      - answer: 0.485
        why:
          en: You added the likelihoods' products without weighting them by the priors.
          zh: 你把两类似然的乘积直接相加，没有乘先验。
      - answer: 0.31 * 0.215
        why:
          en: >
            You multiplied the words' overall probabilities. They are independent only within a
            class.
          zh: 你把两个词各自的总体概率相乘了，但它们只在给定类别时才独立。
    explanation:
      en: >
        The scores are \(0.3 \times 0.8 \times 0.6 = 0.144\) and
        \(0.7 \times 0.1 \times 0.05 = 0.0035\). Their sum is 0.1475, and dividing by it gives
        posteriors of 97.6% and 2.4%.
      zh: 两类得分是 \(0.3 \times 0.8 \times 0.6 = 0.144\) 和 \(0.7 \times 0.1 \times 0.05 = 0.0035\)，和为 0.1475。各自除以它，得到后验 97.6% 和 2.4%。

  - id: two-words
    lesson: smoothing#naive
    type: number
    treats: [adds-likelihoods, not-normalized]
    draw:
      p: choice([0.2, 0.3, 0.4, 0.6])
      a: '[randint(4, 8) / 10, randint(2, 6) / 10]'
      b: '[randint(1, 3) / 10, randint(1, 5) / 10]'
      s: p * a[0] * a[1]
      h: (1 - p) * b[0] * b[1]
    prompt:
      en: >
        The prior of spam is <<p>>. An email's two words have likelihoods <<a>> in spam and <<b>> in
        other mail. What is the naive Bayes probability that it is spam?
      zh: 垃圾邮件的先验是 <<p>>。某邮件的两个词在垃圾邮件中的似然是 <<a>>，在正常邮件中是 <<b>>。按朴素贝叶斯，它是垃圾邮件的概率是多少？
    answer: posterior([p, 1 - p], [a, b])[0]
    places: 3
    mistakes:
      - answer: s
        why:
          en: That is the score. It becomes a probability once divided by the sum of the scores.
          zh: 这是得分，除以两类得分之和才是概率。
      - answer: posterior([p, 1 - p], [[sum(a)], [sum(b)]])[0]
        why:
          en: You added the likelihoods. Both words occur, so multiply them.
          zh: 你把似然相加了。两个词同时出现，应该相乘。
      - answer: posterior([0.5, 0.5], [a, b])[0]
        why:
          en: You left out the priors.
          zh: 你漏掉了先验。
    explanation:
      en: |
        Spam scores \(<<p>> \times <<a[0]>> \times <<a[1]>> = <<s>>\).
        Other mail scores \(<<1 - p>> \times <<b[0]>> \times <<b[1]>> = <<h>>\).
        The posterior is \(\frac{<<s>>}{<<s + h>>} \approx <<round(answer, 3)>>\).
      zh: |
        垃圾邮件的得分：\(<<p>> \times <<a[0]>> \times <<a[1]>> = <<s>>\)。
        正常邮件的得分：\(<<1 - p>> \times <<b[0]>> \times <<b[1]>> = <<h>>\)。
        后验：\(\frac{<<s>>}{<<s + h>>} \approx <<round(answer, 3)>>\)。

  - id: base-rate
    lesson: smoothing#bayes
    type: number
    draw:
      ill: choice([10, 20, 50])
      hit: choice([80, 90])
      alarm: choice([5, 10, 20])
      found: ill * hit / 100
      scared: (1000 - ill) * alarm / 100
    prompt:
      en: >
        Of every 1,000 payments, <<ill>> are fraud. An alarm rings for <<hit>>% of frauds and for
        <<alarm>>% of honest payments. It rings. What is the probability of fraud?
      zh: 每 1000 笔交易中有 <<ill>> 笔是欺诈。<<hit>>% 的欺诈交易会触发警报，正常交易也有 <<alarm>>% 会触发。现在警报响了，这笔交易是欺诈的概率是多少？
    answer: posterior([ill / 1000, 1 - ill / 1000], [[hit / 100], [alarm / 100]])[0]
    places: 3
    mistakes:
      - answer: hit / 100
        why:
          en: That is the chance of an alarm given fraud, not of fraud given an alarm.
          zh: 这是欺诈时响警报的概率，不是响警报时为欺诈的概率。
      - answer: hit / (hit + alarm)
        why:
          en: You treated fraud and honest payments as equally common.
          zh: 你把欺诈交易和正常交易当成一样多了。
    explanation:
      en: |
        Frauds raise \(<<ill>> \times <<hit>>\% = <<found>>\) alarms.
        Honest payments raise \(<<1000 - ill>> \times <<alarm>>\% = <<scared>>\).
        So \(\frac{<<found>>}{<<found>> + <<scared>>} \approx <<round(answer, 3)>>\): with a small prior, many alarms are false.
      zh: |
        欺诈交易触发 \(<<ill>> \times <<hit>>\% = <<found>>\) 次警报。
        正常交易触发 \(<<1000 - ill>> \times <<alarm>>\% = <<scared>>\) 次。
        所以 \(\frac{<<found>>}{<<found>> + <<scared>>} \approx <<round(answer, 3)>>\)。先验很小时，误报会占很大比例。

  - id: drop-evidence
    lesson: smoothing#bayes
    type: single
    prompt:
      en: To pick the likeliest class, we may leave out the division by \(P(x)\). Why?
      zh: 只想找出最可能的类别时，可以不除以 \(P(x)\)。为什么？
    choices:
      - text:
          en: It equals 1, since x has already been observed
          zh: x 已经观测到了，所以它等于 1
        why:
          en: It is how probable x was before we saw it, and is often tiny.
          zh: 它是观测之前 x 出现的概率，通常非常小。
      - text:
          en: It is the same positive number for every class
          zh: 对于所有类别，它都是同一个正数
        correct: true
      - text:
          en: It is too small to make any difference to a score
          zh: 它太小了，对得分几乎没有影响
        why:
          en: Dividing by a small number changes a score greatly, but changes all of them alike.
          zh: 除以很小的数会大幅改变得分，只是各类的改变倍数相同。
      - text:
          en: It cancels the prior when the words are independent
          zh: 各词独立时，它会与先验相互抵消
        why:
          en: The prior differs between classes and must stay. Independence plays no part here.
          zh: 先验因类别而异，必须保留。这与独立性无关。
    explanation:
      en: >
        Dividing all the scores by one positive number keeps their order. You need it again when you
        want probabilities.
      zh: 所有得分除以同一个正数，大小次序不变。要得到概率时，才需要把它除回去。

  - id: need-evidence
    lesson: smoothing#bayes
    type: multiple
    prompt:
      en: >
        You have each class's score, prior times likelihood, and have not divided by the evidence.
        Which of these uses of the scores are sound?
      zh: 你已经算出每个类别的得分（先验乘似然），但没有除以边际概率。下列哪些用法是正确的？
    choices:
      - text:
          en: Reading a spam score of 0.144 as a 14.4% chance that the email is spam
          zh: 垃圾类得分为 0.144，就认为这封邮件有 14.4% 的可能是垃圾邮件
        why:
          en: If the other class scores 0.0035, that email is 97.6% likely to be spam.
          zh: 如果另一类的得分是 0.0035，它是垃圾邮件的概率其实是 97.6%。
      - text:
          en: Predicting the class with the largest score for an email
          zh: 把一封邮件判为得分最高的那一类
        correct: true
      - text:
          en: Taking the ratio of an email's two scores as its odds of being spam
          zh: 把一封邮件两类得分之比当作两类后验概率之比
        correct: true
      - text:
          en: Ranking different emails by their spam scores alone, to find the surest spam
          zh: 只按垃圾类得分给不同的邮件排序，找出最像垃圾邮件的一封
        why:
          en: Each email has its own evidence. A long one scores low in every class.
          zh: 每封邮件的边际概率各不相同，长邮件在每一类的得分都很低。
    explanation:
      en: >
        The evidence cancels when the classes of one email are compared. It differs from email to
        email, so a score by itself is no probability.
      zh: 比较同一封邮件的各个类别时，边际概率可以约掉；但它因邮件而异，所以单独一个得分不能当作后验概率。

  - id: conditional-independence
    lesson: smoothing#naive
    type: single
    prompt:
      en: What does naive Bayes assume about the words “free” and “win”?
      zh: 朴素贝叶斯对“free”和“win”这两个词做了什么假设？
    choices:
      - text:
          en: Over all the mail together, one says nothing about the other
          zh: 在全部邮件中，一个词不提供关于另一个词的信息
        why:
          en: That is plain independence. Seeing “free” suggests spam, which makes “win” likelier.
          zh: 那是无条件的独立。看到“free”说明更可能是垃圾邮件，“win”也就更可能出现。
      - text:
          en: Neither word, taken alone, says anything about the class
          zh: 单独看任何一个词，都不能提供关于类别的信息
        why:
          en: Then the words would be useless for classifying.
          zh: 若是这样，这些词对分类就毫无用处了。
      - text:
          en: Once the class is known, one says nothing about the other
          zh: 已知类别后，一个词不再提供关于另一个词的信息
        correct: true
      - text:
          en: Within each class, the two words are equally probable
          zh: 在每个类别中，两个词出现的概率相等
        why:
          en: Each word has its own likelihood in each class.
          zh: 每个词在每个类别中都有各自的似然。
    explanation:
      en: >
        The assumption is conditional independence:
        \(P(x_1, x_2 \mid c) = P(x_1 \mid c) P(x_2 \mid c)\). It holds class by class, not overall.
      zh: 这个假设叫条件独立：\(P(x_1, x_2 \mid c) = P(x_1 \mid c) P(x_2 \mid c)\)。它针对的是每个类别内部，而不是总体。

  - id: not-independent
    lesson: smoothing#naive
    type: number
    prompt:
      en: >
        Half of all mail is spam. Each of two words is in 80% of spam and 20% of other mail,
        independently within each class. What share of all mail has both?
      zh: 一半的邮件是垃圾邮件。有两个词，各自出现在 80% 的垃圾邮件和 20% 的正常邮件中，且在每一类内部相互独立。全部邮件中同时含这两个词的占多少？
    answer: 0.34
    mistakes:
      - answer: 0.25
        why:
          en: >
            Each word is in half of all mail, but overall they are not independent. Multiply within
            each class.
          zh: 每个词确实出现在一半的邮件中，但它们在总体上并不独立。应在每一类内部相乘。
      - answer: 0.64
        why:
          en: That is the share within spam. Average it with the share within other mail.
          zh: 这是垃圾邮件中的比例，还要与正常邮件中的比例加权平均。
      - answer: 0.32
        why:
          en: That counts only the spam. Other mail adds 0.02.
          zh: 这只算了垃圾邮件，正常邮件还贡献 0.02。
    explanation:
      en: >
        \(0.5 \times 0.8^2 + 0.5 \times 0.2^2 = 0.34\), where independent words would give 0.25.
        Conditional independence is not independence.
      zh: \(0.5 \times 0.8^2 + 0.5 \times 0.2^2 = 0.34\)；若两个词独立，结果应是 0.25。可见条件独立不等于独立。

  - id: double-counting
    lesson: smoothing#limits
    type: single
    prompt:
      en: >
        By accident, every feature is entered twice. The priors are equal. What happens to naive
        Bayes' output?
      zh: 不小心把每个特征都重复输入了一遍，各类先验相等。朴素贝叶斯的输出会怎样？
    choices:
      - text:
          en: The same classes win, with more extreme probabilities
          zh: 获胜的类别不变，但概率更加极端
        correct: true
      - text:
          en: Nothing changes, since the copies carry no new information
          zh: 毫无变化，因为副本没有带来新信息
        why:
          en: They carry none, but the model assumes that they are fresh evidence.
          zh: 副本确实没有新信息，但模型把它们当成了新的证据。
      - text:
          en: The same classes win, with probabilities nearer to even
          zh: 获胜的类别不变，但各类的概率更接近
        why:
          en: The scores shrink, but their ratio is squared, so the gap widens.
          zh: 得分虽然都变小了，但它们的比值被平方，差距反而拉大。
      - text:
          en: Fitting fails, since the features are perfectly correlated
          zh: 特征完全相关，模型无法完成训练
        why:
          en: Naive Bayes never looks at two features together, so it cannot notice.
          zh: 朴素贝叶斯从不同时考察两个特征，根本察觉不到。
    explanation:
      en: >
        Each likelihood is used twice, so odds of 3 to 1 become 9 to 1. Correlated words make the
        model overconfident in just this way.
      zh: 每个似然都被乘了两次，3 比 1 就变成了 9 比 1。彼此相关的词正是这样让模型过度自信的。

  - id: explain-evidence
    lesson: smoothing#bayes
    type: explain
    prompt:
      en: Why may a classifier leave out the evidence, \(P(x)\), and when may it not?
      zh: 分类时为什么可以不算边际概率 \(P(x)\)？什么时候又不能省？
    explanation:
      en: >
        For one input, every class's score is divided by the same positive number, so the order of
        the classes cannot change. To pick the winner, prior times likelihood is enough. To report
        a probability, or to compare one with a threshold, you must divide, because the scores do
        not sum to 1.
      zh: 对同一个输入，每个类别的得分都除以同一个正数，类别的排序不会改变，所以只想选出获胜的类别时，比较先验乘似然就够了。但要给出概率，或者把概率与阈值比较，就必须做这个除法，因为各得分之和并不是 1。

  - id: explain-independence
    lesson: smoothing#naive
    type: explain
    prompt:
      en: >
        “free” and “win” often occur together in mail. Explain how they can still be conditionally
        independent.
      zh: “free”和“win”在邮件中经常同时出现。请解释它们为什么仍然可能是条件独立的。
    explanation:
      en: >
        Conditional independence is about one class at a time: once you know that an email is spam,
        or that it is not, “free” tells you nothing more about “win”. In mail as a whole, “free”
        hints at spam and spam makes “win” likelier, so the words go together. The class explains
        the link. Naive Bayes assumes that it explains all of it, which is rarely quite true.
      zh: 条件独立说的是单个类别内部的情况：一旦知道邮件是不是垃圾邮件，“free”就不再提供关于“win”的信息。而在全部邮件中，“free”暗示这是垃圾邮件，垃圾邮件又更可能含“win”，所以两个词常常同时出现，这种关联是由类别带来的。朴素贝叶斯假设类别能解释全部关联，实际上这很少严格成立。

cards:
  - id: posterior-card
    front:
      en: How do a prior and a likelihood give a posterior?
      zh: 怎样由先验和似然得到后验？
    back:
      en: >
        Multiply them for each class, then divide by the sum over the classes:
        \(P(c \mid x) \propto P(c) P(x \mid c)\).
      zh: 对每个类别把二者相乘，再除以各类乘积之和：\(P(c \mid x) \propto P(c) P(x \mid c)\)。

  - id: evidence-card
    front:
      en: What is the evidence, and when can you skip it?
      zh: 什么是边际概率？何时可以不算？
    back:
      en: >
        \(P(x)\), the sum of all the classes' scores. Skip it when you only want the winning class.
      zh: 即 \(P(x)\)，等于各类得分之和。只想知道哪一类获胜时可以不算。

  - id: naive-card
    front:
      en: What is naive about naive Bayes?
      zh: 朴素贝叶斯“朴素”在哪里？
    back:
      en: >
        It takes the features to be independent given the class. They may well be dependent overall.
      zh: 它假设给定类别后各特征相互独立；在总体上，它们完全可以是相关的。

  - id: direction-card
    front:
      en: 80% of spam contains “free”. Is mail with “free” 80% spam?
      zh: 80% 的垃圾邮件含“free”，那么含“free”的邮件有 80% 是垃圾邮件吗？
    back:
      en: Not in general. That depends on the prior, and on how often other mail has the word.
      zh: 一般不是。这还取决于先验，以及正常邮件中出现该词的比例。
