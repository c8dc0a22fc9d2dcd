"""Importing this module draws one figure, so that every worker inherits matplotlib's caches."""

import matplotlib.pyplot as plt

from nearbayes.grading.together.cells.shell import warm_up

plt.close(plt.figure())
warm_up(
    "%matplotlib inline\n"
    "import matplotlib.pyplot as plt\n"
    "figure, (left, right) = plt.subplots(1, 2)\n"
    "left.plot([0, 1], 'o-', label='$x^2$'); left.legend(); left.set_title('A')\n"
    "right.imshow([[0, 1]]);"
)
