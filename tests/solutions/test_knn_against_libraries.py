import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.preprocessing import StandardScaler

from nearbayes.course import Course

knn = Course().solution("knn")


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def test_zscores_match_the_standard_scaler(rng):
    train, test = rng.normal(50, 20, (2, 30, 4))
    train[:, 2] = 0.1  # constant, though its computed standard deviation is not quite 0
    scaler = StandardScaler().fit(train)
    mean, scale = knn.zscore_fit(train)
    np.testing.assert_allclose([mean, scale], [scaler.mean_, scaler.scale_])
    np.testing.assert_allclose(knn.zscore_apply(test, mean, scale), scaler.transform(test))


@pytest.mark.parametrize("p", [1, 1.5, 2, 10])
def test_neighbours_match(rng, p):
    X, queries = rng.normal(size=(40, 3)), rng.normal(size=(5, 3))
    expected = NearestNeighbors(n_neighbors=7, p=p).fit(X).kneighbors(queries)[1]
    np.testing.assert_array_equal([knn.k_nearest(X, query, 7, p) for query in queries], expected)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(("k", "p"), [(1, 2), (4, 1), (6, 3), (40, 2)])
def test_predictions_match_with_tied_votes_and_zero_distances(rng, k, p, weights):
    X, y = rng.normal(size=(40, 3)), rng.choice(["spam", "ham", "eggs"], 40)
    queries = np.vstack([rng.normal(size=(20, 3)), X[:5]])
    model = KNeighborsClassifier(k, p=p, weights=weights, algorithm="kd_tree").fit(X, y)
    got = knn.knn_predict(X, y, queries, k, p, weights)
    np.testing.assert_array_equal(got, model.predict(queries))
