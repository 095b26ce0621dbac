"""The default method."""


from gogi.model.classifiers import Classifier
from gogi.model.material import Material
from gogi.model.methods import fit_published


def fit_auto(material: Material) -> Classifier:
    return fit_published(material, hybrid=False, seed=0)
