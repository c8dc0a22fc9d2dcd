"""What `nearbayes lab newsgroups --full` runs on."""

from sklearn.datasets import fetch_20newsgroups


def download():
    """Return the texts and their topics. Headers, signatures and quotes give the topic away."""
    posts = fetch_20newsgroups(subset="all", remove=("headers", "footers", "quotes"))
    return posts.data, [posts.target_names[target] for target in posts.target]
