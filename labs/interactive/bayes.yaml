title: {en: Bayes lab, zh: 贝叶斯实验室}
summary:
  en: Set the prior and the likelihoods, pick an e-mail, and follow Bayes' rule step by step.
  zh: 调整先验和似然，选一封邮件，一步步看贝叶斯公式如何算出后验。
order: 2
assignments: [smoothing]
