title: Logistic regression
forbidden: [sklearn]
tasks:
  - {name: load_exams, points: 2}
  - {name: sigmoid, points: 2}
  - name: LogisticRegression
    points: 6
    hints:
      - The gradient of the bias is the mean of the errors, probability - y.
