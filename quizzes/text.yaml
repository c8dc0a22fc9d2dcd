id: text
title:
  en: Classifying text
  zh: 文本分类
order: 6

goals:
  - text:
      en: Classify text from counts
      zh: 会用词频给文本分类
    tasks: [build_vocabulary, count_words, fit_multinomial, text_probabilities]
    questions: [vocabulary-size, four-emails, priors, classify]
    lesson: naive_bayes#counts
  - text:
      en: Work safely in logs
      zh: 会用对数避免下溢
    tasks: [log_scores, normalize_log_scores]
    questions: [underflow, log-score, from-logs]
    lesson: naive_bayes#logs

questions:
  - id: vocabulary-size
    lesson: naive_bayes#counts
    type: number
    treats: [case-sensitive, wrong-order]
    draw:
      pool: '["win", "free", "deal", "cash", "team", "report", "lunch"]'
      caps: '["Win", "Free", "Deal", "Cash", "Team", "Report", "Lunch"]'
      i: sample(0, 6, 5)
      extra: choice([i[1], i[3], i[4]])
      last: choice([i[2], i[4]])
      one: '[caps[i[0]], pool[i[1]], pool[i[2]]]'
      two: '[caps[i[3]], pool[i[0]], pool[extra], pool[last]]'
      words: build_vocabulary([one[0], one[1], one[2], two[0], two[1], two[2], two[3]])
    prompt:
      en: >
        The training texts are “<<one[0]>> <<one[1]>> <<one[2]>>” and “<<two[0]>> <<two[1]>>
        <<two[2]>> <<two[3]>>”. Tokens are text.lower().split(). What is V?
      zh: 训练文本是“<<one[0]>> <<one[1]>> <<one[2]>>”和“<<two[0]>> <<two[1]>> <<two[2]>> <<two[3]>>”，用 text.lower().split() 分词。词表大小 V 是多少？
    answer: len(words)
    mistakes:
      - answer: 7
        why:
          en: That counts every occurrence. The vocabulary lists each word once.
          zh: 这是所有词的出现次数。词表中每个词只算一次。
      - answer: len(words) + 1 + (extra == i[3])
        why:
          en: “<<one[0]>>” and “<<two[1]>>” are one token once the text is in lower case.
          zh: 转成小写后，“<<one[0]>>”和“<<two[1]>>”是同一个词。
    explanation:
      en: |
        Put the texts in lower case, and drop the repeats.
        That leaves <<words>>, so V = <<answer>>.
      zh: |
        先把文本转成小写，再去掉重复的词。
        剩下 <<words>>，所以 V = <<answer>>。

  - id: count-vector
    lesson: naive_bayes#counts
    type: single
    treats: [presence-not-count, vocabulary-column-mismatch]
    prompt:
      en: >
        The vocabulary is (win, deal, free), in that order. What is the count vector of “free win
        free lunch”?
      zh: 词表依次是 (win, deal, free)。“free win free lunch”的词频向量是什么？
    choices:
      - text: (1, 0, 1)
        why:
          en: That records presence, as the Bernoulli model does. “free” occurs twice.
          zh: 这只记录了是否出现，是伯努利模型的做法。“free”出现了两次。
      - text: (0, 2, 1)
        why:
          en: Those columns are in alphabetical order. They must follow the vocabulary as given.
          zh: 这是按字母顺序排的列。列的顺序必须与给定的词表一致。
      - text: (1, 0, 2)
        correct: true
      - text: (1, 0, 2, 1)
        why:
          en: “lunch” is not in the vocabulary, so it gets no column.
          zh: “lunch”不在词表里，没有对应的列。
    explanation:
      en: >
        There is one column for each word of the vocabulary, in its order, so that column j means
        the same in training and in prediction.
      zh: 词表中的每个词按顺序占一列，这样第 j 列在训练和预测时才表示同一个词。

  - id: four-emails
    lesson: naive_bayes#fit
    type: number
    treats: [documents-as-total, adds-two-to-total]
    prompt:
      en: >
        The spam is “win free” and “win deal”. The other mail is “meeting project” and “meeting
        free”. With \(\alpha = 1\), what is the multinomial likelihood of “win” in spam?
      zh: 垃圾邮件是“win free”和“win deal”，正常邮件是“meeting project”和“meeting free”。取 \(\alpha = 1\)，多项式模型中“win”在垃圾邮件里的似然是多少？
    answer: 3/9
    places: 3
    mistakes:
      - answer: 3/7
        why:
          en: >
            The denominator is spam's 4 word occurrences plus all 5 words of the vocabulary. Do not
            count its 2 emails, or only its own 3 words.
          zh: 分母是垃圾邮件的总词数 4 加上词表大小 5，不能用邮件数 2，也不能只算它自己用到的 3 个词。
      - answer: 2/4
        why:
          en: That is the raw share, with no smoothing.
          zh: 这是未经平滑的频率。
      - answer: 3/4
        why:
          en: The denominator must gain V = 5 as well.
          zh: 分母也要加上 V = 5。
    explanation:
      en: >
        V = 5, and spam has 4 word occurrences, 2 of them “win”:
        \(\frac{2 + 1}{4 + 5} = \frac{3}{9}\). In other mail “win” gets 1/9, and “free” gets 2/9 in
        both.
      zh: V = 5，垃圾邮件共 4 个词，其中“win”占 2 个：\(\frac{2 + 1}{4 + 5} = \frac{3}{9}\)。“win”在正常邮件中是 1/9，“free”在两类中都是 2/9。

  - id: win-free-quantum
    lesson: naive_bayes#predict
    type: number
    prompt:
      en: >
        The priors are equal. “win” has likelihoods 3/9 in spam and 1/9 in other mail; “free” has
        2/9 in both. “quantum” is not in the vocabulary. What is the probability that “win free
        quantum” is spam?
      zh: 两类先验相等。“win”在垃圾邮件和正常邮件中的似然是 3/9 和 1/9，“free”在两类中都是 2/9，“quantum”不在词表里。“win free quantum”是垃圾邮件的概率是多少？
    answer: 0.75
    mistakes:
      - answer: 1/27
        why:
          en: That is spam's score. Divide by the sum of both scores.
          zh: 这是垃圾邮件的得分，还要除以两类得分之和。
      - answer: 0.5
        why:
          en: An unknown word does not cancel the others. It is simply dropped.
          zh: 未知词不会抵消其他词的作用，它只是被丢掉。
      - answer: 0
        why:
          en: An unknown word has no likelihood, not a likelihood of 0.
          zh: 未知词是没有似然，而不是似然为 0。
    explanation:
      en: >
        Without “quantum”, the scores are 1/27 and 1/81, which stand as 3 to 1. So it is 0.75, just
        as for “win free”.
      zh: 丢掉“quantum”后，两类得分是 1/27 和 1/81，即 3 比 1。所以概率是 0.75，与“win free”相同。

  - id: only-unknown
    lesson: naive_bayes#predict
    type: single
    prompt:
      en: >
        A model was trained on 2 spam and 2 other emails, and gives “quantum”, an unknown word, a
        spam probability of 0.5. What would it give after training on 2 spam and 6 others, still
        without that word?
      zh: 一封邮件只含未知词“quantum”。用 2 封垃圾邮件和 2 封正常邮件训练的模型认为，它是垃圾邮件的概率为 0.5。若改用 2 封垃圾邮件和 6 封正常邮件训练（仍不含该词），概率是多少？
    choices:
      - text:
          en: 0.5, since it knows nothing of the word
          zh: 0.5，因为模型对这个词一无所知
        why:
          en: It knows nothing of the word, but it does know that spam is rarer.
          zh: 它虽不了解这个词，却知道垃圾邮件比较少。
      - text:
          en: 0.25, the share of spam in training
          zh: 0.25，即训练集中垃圾邮件的比例
        correct: true
      - text:
          en: Above 0.5, since spam has fewer words
          zh: 大于 0.5，因为垃圾邮件的总词数更少
        why:
          en: That supposes a smoothed 1/(total + V), which an unknown word never gets.
          zh: 这是以为它会得到平滑值 1/(总词数 + V)，但未知词没有这一项。
      - text:
          en: 0, since no spam has used the word
          zh: 0，因为垃圾邮件从未用过这个词
        why:
          en: Nor has the other class. The word is dropped.
          zh: 正常邮件也没用过。这个词会被直接丢掉。
    explanation:
      en: >
        The count vector is all zeros, so no likelihood is used and the posterior is the prior. The
        first 0.5 was a prior too.
      zh: 词频向量全为 0，没有任何似然参与计算，后验就等于先验。原来的 0.5 其实也是先验。

  - id: priors
    lesson: naive_bayes#fit
    type: number
    treats: [uniform-prior, prior-from-words, smoothed-prior]
    draw:
      spam: randint(1, 3)
      lengths: '[randint(2, 9), randint(2, 9), randint(2, 9), randint(2, 9), randint(2, 9)]'
      labels: '[1, 1 if spam > 1 else 0, 1 if spam > 2 else 0, 0, 0]'
    prompt:
      en: >
        Five training emails have the lengths <<lengths>>, in words, and the labels <<labels>>,
        where 1 is spam. What is the prior of spam?
      zh: 五封训练邮件的词数是 <<lengths>>，标签是 <<labels>>（1 表示垃圾邮件）。垃圾邮件的先验是多少？
    answer: exp(fit_multinomial([[lengths[0]], [lengths[1]], [lengths[2]], [lengths[3]], [lengths[4]]], labels)[0][1])
    mistakes:
      - answer: 0.5
        why:
          en: Two classes need not be equally common. Count the emails.
          zh: 两个类别不一定一样多，要数一数邮件。
      - answer: sum(lengths[:spam]) / sum(lengths)
        why:
          en: That is spam's share of the words. The prior is its share of the emails.
          zh: 这是垃圾邮件所占的词数比例。先验是它所占的邮件数比例。
      - answer: (spam + 1) / 7
        why:
          en: 'The prior is not smoothed: α applies to words only.'
          zh: 先验不做平滑，α 只用于词。
    explanation:
      en: |
        Spam makes up <<spam>> of the 5 emails.
        The prior is \(<<spam>>/5 = <<answer>>\).
        The lengths matter only to the likelihoods.
      zh: |
        5 封邮件中有 <<spam>> 封是垃圾邮件。
        先验是 \(<<spam>>/5 = <<answer>>\)。
        邮件的长度只影响似然。

  - id: classify
    lesson: naive_bayes#predict
    type: number
    treats: [text_probabilities/ignores-counts]
    draw:
      spam: '[randint(3, 6), randint(1, 2)]'
      ham: '[randint(0, 2), randint(3, 6)]'
      p: word_probabilities([spam, ham])
      model: fit_multinomial([ham, spam], [0, 1])
      s: 0.5 * p[0][0] ** 2 * p[0][1]
      h: 0.5 * p[1][0] ** 2 * p[1][1]
    prompt:
      en: >
        The vocabulary is (win, team). Spam's counts are <<spam>> and other mail's are <<ham>>. The
        priors are equal and \(\alpha = 1\). What is the probability that “win win team” is spam?
      zh: 词表是 (win, team)。垃圾邮件中两词的次数是 <<spam>>，正常邮件中是 <<ham>>。两类先验相等，\(\alpha = 1\)。“win win team”是垃圾邮件的概率是多少？
    answer: normalize_log_scores(log_scores([[2, 1]], model[0], model[1]))[0][1]
    places: 2
    mistakes:
      - answer: posterior([0.5, 0.5], p)[0]
        why:
          en: You used “win” once. It occurs twice, so its likelihood is squared.
          zh: 你只用了一次“win”。它出现两次，似然要平方。
      - answer: s
        why:
          en: That is spam's score. Divide by the sum of both scores.
          zh: 这是垃圾邮件的得分，还要除以两类得分之和。
    explanation:
      en: |
        Spam scores \(0.5 \times (<<spam[0] + 1>>/<<sum(spam) + 2>>)^2 \times <<spam[1] + 1>>/<<sum(spam) + 2>> \approx <<round(s, 5)>>\).
        Other mail scores \(0.5 \times (<<ham[0] + 1>>/<<sum(ham) + 2>>)^2 \times <<ham[1] + 1>>/<<sum(ham) + 2>> \approx <<round(h, 5)>>\).
        Spam's share of their sum is about <<round(answer, 2)>>.
      zh: |
        垃圾邮件的得分：\(0.5 \times (<<spam[0] + 1>>/<<sum(spam) + 2>>)^2 \times <<spam[1] + 1>>/<<sum(spam) + 2>> \approx <<round(s, 5)>>\)。
        正常邮件的得分：\(0.5 \times (<<ham[0] + 1>>/<<sum(ham) + 2>>)^2 \times <<ham[1] + 1>>/<<sum(ham) + 2>> \approx <<round(h, 5)>>\)。
        前者在两者之和中约占 <<round(answer, 2)>>。

  - id: eight-emails
    lesson: naive_bayes#predict
    type: number
    prompt:
      en: >
        After stop words, eight emails give V = 42, with 24 words of spam and 23 of other mail. “Get
        your free cash discount today” keeps four words, whose counts are (4, 1, 1, 0) in spam and
        (0, 0, 0, 1) in other mail. With equal priors and \(\alpha = 1\), what is its spam
        probability?
      zh: 八封邮件去掉停用词后，V = 42，垃圾邮件共 24 个词，正常邮件共 23 个词。“Get your free cash discount today”剩下四个词，它们在垃圾邮件中的次数是 (4, 1, 1, 0)，在正常邮件中是 (0, 0, 0, 1)。两类先验相等，\(\alpha = 1\)，它是垃圾邮件的概率是多少？
    answer: posterior([0.5, 0.5], [[5 / 66, 2 / 66, 2 / 66, 1 / 66], [1 / 65, 1 / 65, 1 / 65, 2 / 65]])[0]
    places: 3
    mistakes:
      - answer: 10/11
        why:
          en: 'Nearly: the denominators, 66 and 65, differ and do not cancel.'
          zh: 很接近了，但两类的分母 66 和 65 不同，不能约掉。
      - answer: 6/7
        why:
          en: That is spam's share of the raw counts. Multiply the smoothed likelihoods.
          zh: 这是垃圾邮件在原始次数中的占比。应把平滑后的似然相乘。
    explanation:
      en: >
        The likelihoods multiply to \(20/66^4\) and \(2/65^4\), odds of about 9.41 to 1, or 90.39%.
        The same model gives “Project report update meeting next week” 3.77%.
      zh: 两类似然的乘积是 \(20/66^4\) 和 \(2/65^4\)，约为 9.41 比 1，即 90.39%。同一个模型给“Project report update meeting next week”的概率是 3.77%。

  - id: underflow
    lesson: naive_bayes#logs
    type: single
    treats: [underflow]
    prompt:
      en: >
        A smoothed model works on short emails, but on one of 2,000 words every class scores exactly
        0.0. What is the cure?
      zh: 一个做了平滑的模型处理短邮件没问题，遇到一封 2000 词的邮件时，各类得分却都是 0.0。该怎么办？
    choices:
      - text:
          en: Take the log of each likelihood, and add up the logs
          zh: 把似然连乘改为对数似然相加
        correct: true
      - text:
          en: Raise α, so that no likelihood is equal to 0
          zh: 增大 α，让每个似然都不为 0
        why:
          en: None is 0 now. It is the product that is too small for a float.
          zh: 现在就没有似然是 0，是乘积小到浮点数表示不了。
      - text:
          en: Multiply them all, then take the log of the result
          zh: 先全部乘完，再对结果取对数
        why:
          en: By then the product is already 0, and its log is −∞.
          zh: 那时乘积已经是 0，取对数只会得到 −∞。
      - text:
          en: Divide the finished scores by their sum
          zh: 把算出的得分除以它们的总和
        why:
          en: That is 0/0. The information has already been lost.
          zh: 那是 0/0，信息早已丢失了。
    explanation:
      en: >
        Floats end near \(10^{-324}\), and 2,000 factors of 0.001 make \(10^{-6000}\). Its log,
        about −13,816, is an ordinary number, and logs keep the order of the classes.
      zh: 浮点数最小约到 \(10^{-324}\)，而 2000 个 0.001 相乘是 \(10^{-6000}\)，于是发生下溢。它的对数约为 −13816，是个普通的数，而且取对数不改变各类的次序。

  - id: log-score
    lesson: naive_bayes#logs
    type: number
    treats: [ignores-counts, prior-not-logged, log_scores/ignores-prior]
    draw:
      prior: -randint(1, 3) / 2
      logs: '[-randint(1, 3), -randint(2, 5)]'
      n: '[randint(2, 4), randint(1, 3)]'
    prompt:
      en: >
        A class has the log prior <<prior>>, and two words have the log likelihoods <<logs>>
        (natural logs). A text's counts of them are <<n>>. What is its log score?
      zh: 某类别的对数先验是 <<prior>>，两个词的对数似然是 <<logs>>（均为自然对数）。某文本中这两个词的次数是 <<n>>。它的对数得分是多少？
    answer: log_scores([n], [prior], [logs])[0][0]
    mistakes:
      - answer: prior + sum(logs)
        why:
          en: Each log likelihood counts as many times as its word occurs.
          zh: 一个词出现几次，它的对数似然就要加几次。
      - answer: n[0] * logs[0] + n[1] * logs[1]
        why:
          en: You left out the log prior.
          zh: 你漏掉了对数先验。
      - answer: prior * (n[0] * logs[0] + n[1] * logs[1])
        why:
          en: In logs a product becomes a sum, so add the log prior.
          zh: 取对数后乘法变成加法，对数先验应该加上去。
    explanation:
      en: |
        Powers become multiples, and products become sums.
        \(<<prior>> + <<n[0]>> \times (<<logs[0]>>) + <<n[1]>> \times (<<logs[1]>>) = <<answer>>\).
      zh: |
        取对数后，乘方变成倍数，乘积变成求和。
        \(<<prior>> + <<n[0]>> \times (<<logs[0]>>) + <<n[1]>> \times (<<logs[1]>>) = <<answer>>\)。

  - id: from-logs
    lesson: naive_bayes#normalize
    type: number
    treats: [normalizes-logs, wrong-log-base, normalize_log_scores/not-normalized]
    draw:
      top: -100 * randint(8, 60)
      gap: choice([0.5, 1, 1.5, 2, 3])
    prompt:
      en: >
        The natural log scores are <<top>> for spam and <<top - gap>> for other mail. What is the
        probability of spam?
      zh: 垃圾邮件和正常邮件的自然对数得分分别是 <<top>> 和 <<top - gap>>。垃圾邮件的概率是多少？
    answer: normalize_log_scores([[top, top - gap]])[0][0]
    places: 3
    mistakes:
      - answer: top / (2 * top - gap)
        why:
          en: >
            You divided the logs by their sum. Only the difference between them matters:
            exponentiate first.
          zh: 你直接用对数除以了对数之和。起作用的只是两者之差，要先取指数。
      - answer: 1 / (1 + exp(gap))
        why:
          en: That is the other class. The less negative score is the larger one.
          zh: 这是另一类的概率。两个得分都是负数，绝对值小的那个才更大。
      - answer: 1 / (1 + 10 ** -gap)
        why:
          en: You used base 10. These are natural logs.
          zh: 你把底数当成了 10，这里用的是自然对数。
    explanation:
      en: |
        Both would underflow, so subtract the larger score from each: 0 and <<-gap>>.
        Exponentiate: 1 and about <<round(exp(-gap), 4)>>.
        \(\frac{1}{1 + <<round(exp(-gap), 4)>>} \approx <<round(answer, 3)>>\).
      zh: |
        直接取指数会下溢，所以先都减去较大的得分，得到 0 和 <<-gap>>。
        取指数：1 和约 <<round(exp(-gap), 4)>>。
        \(\frac{1}{1 + <<round(exp(-gap), 4)>>} \approx <<round(answer, 3)>>\)。

  - id: bag-of-words
    lesson: naive_bayes#counts
    type: single
    prompt:
      en: Which two texts must get the same prediction from any model of single-word counts?
      zh: 对任何只统计单个词次数的模型，哪两条文本的预测一定相同？
    choices:
      - text:
          en: “good not bad” and “bad not good”, as only the order differs
          zh: “good not bad”和“bad not good”，因为只是词序不同
        correct: true
      - text:
          en: “good” and “not good”, as a negation is not a word
          zh: “good”和“not good”，因为否定词不算词
        why:
          en: “not” is counted like any word. What is lost is which word it negates.
          zh: “not”和别的词一样会被统计，丢失的是它否定了哪个词。
      - text:
          en: “good” and “good good”, as they use the same word
          zh: “good”和“good good”，因为用的词相同
        why:
          en: Their counts differ, 1 against 2. Only a presence model merges them.
          zh: 两者的次数不同，一个是 1，一个是 2。只看是否出现的模型才分不清。
      - text:
          en: “good film” and “great film”, as they mean the same thing
          zh: “good film”和“great film”，因为意思相同
        why:
          en: Counts know nothing of meaning. Synonyms are unrelated columns.
          zh: 词频不懂语义，同义词是互不相干的两列。
    explanation:
      en: >
        A bag of words keeps the counts and loses the order, and with it what a negation applies to.
        Pairs of words bring some of that back.
      zh: 词袋模型只保留次数，丢掉了词序，也就不知道否定词否定的是什么。加入二元词组可以找回一部分信息。

  - id: tf-idf
    lesson: newsgroups#tf-idf
    type: single
    treats: [wrong-features]
    prompt:
      en: >
        “the” and “orbit” each occur 3 times in one article. “the” is in every article, and “orbit”
        in few. How does TF-IDF weigh them there?
      zh: 在某篇文章中，“the”和“orbit”各出现 3 次。“the”每篇文章都有，“orbit”只见于少数文章。在这篇文章里，TF-IDF 给它们的权重如何？
    choices:
      - text:
          en: “the” more, as it is commoner in the corpus
          zh: “the”更高，因为它在语料中更常见
        why:
          en: 'The I is for inverse: being in many documents lowers a weight.'
          zh: IDF 是“逆”文档频率：含它的文档越多，权重越低。
      - text:
          en: Equally, as their counts here are the same
          zh: 一样高，因为它们在文中的次数相同
        why:
          en: That is the TF part alone.
          zh: 这只考虑了 TF 部分。
      - text:
          en: “orbit” more, as it is in fewer documents
          zh: “orbit”更高，因为含它的文档更少
        correct: true
      - text:
          en: That depends on the class of the article
          zh: 要看这篇文章属于哪个类别
        why:
          en: TF-IDF never looks at the labels.
          zh: TF-IDF 完全不看标签。
    explanation:
      en: >
        A weight is the count times a factor for rarity. The weights are not whole numbers, but they
        are never negative, so the multinomial model works with them in practice.
      zh: 权重等于词频乘以一个表示稀有程度的因子。它虽不是整数，但不会为负，所以实践中多项式模型也能用。

  - id: class-order
    lesson: naive_bayes#fit
    type: single
    treats: [first-seen-class-order, wrong-probability-column]
    prompt:
      en: >
        The training labels come as spam, ham, spam, ham. For an email, predict_proba returns
        (0.1, 0.9). Which number is the probability of spam, and why?
      zh: 训练标签依次是 spam、ham、spam、ham。predict_proba 对某封邮件返回 (0.1, 0.9)。哪个数是 spam 的概率？理由是什么？
    choices:
      - text:
          en: 0.1, as spam was the first label seen
          zh: 0.1，因为 spam 是最先出现的标签
        why:
          en: Then shuffling the training rows would swap the columns.
          zh: 若是这样，打乱训练样本就会使两列对调。
      - text:
          en: 0.9, as the classes are in sorted order
          zh: 0.9，因为各列按类别名的字母顺序排列
        correct: true
      - text:
          en: 0.9, as the likeliest class is listed last
          zh: 0.9，因为概率最大的类别排在最后
        why:
          en: The number is right by luck. The columns are the same for every email.
          zh: 数值只是碰巧对了。对每封邮件，列的顺序都是固定的。
      - text:
          en: 0.1, as the class of interest comes first
          zh: 0.1，因为我们关心的类别排在最前
        why:
          en: The model does not know which class interests you.
          zh: 模型并不知道你关心哪一类。
    explanation:
      en: >
        Columns follow the sorted labels, and “ham” sorts before “spam”. In scikit-learn, classes_
        gives the order.
      zh: 各列的顺序就是标签排序后的顺序，“ham”排在“spam”之前。在 scikit-learn 中可以用 classes_ 查看顺序。

cards:
  - id: logs-card
    front:
      en: Why score long texts in logs?
      zh: 为什么长文本要用对数来算得分？
    back:
      en: >
        A product of many small likelihoods underflows to 0. A sum of logs does not, and keeps the
        order of the classes.
      zh: 许多很小的似然连乘会下溢成 0。改为对数相加就不会，而且各类的次序不变。

  - id: softmax-card
    front:
      en: How do log scores become probabilities safely?
      zh: 怎样稳妥地把对数得分变成概率？
    back:
      en: Subtract the row's largest score, exponentiate, and divide by the row's sum.
      zh: 先减去该行的最大得分，再取指数，最后除以该行之和。

  - id: bag-card
    front:
      en: What does a bag of words lose?
      zh: 词袋模型丢失了什么？
    back:
      en: 'Word order, and with it negation: “good, not bad” has the same words as “bad, not good”.'
      zh: 词序，以及随之丢失的否定关系：“good, not bad”与“bad, not good”的词完全相同。

  - id: idf-card
    front:
      en: Which words does TF-IDF favour?
      zh: TF-IDF 偏重哪些词？
    back:
      en: Those that are frequent in this document and rare among the documents.
      zh: 在本文档中常见、在其他文档中少见的词。
