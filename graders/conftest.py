pytest_plugins = ["nearbayes.grading.plugin"]
