from . import datasets as datasets
from . import learners as learners
from . import plot as plot
from .codes.designs import design_code as design_code
from .codes.measures import CodeMeasures as CodeMeasures
from .codes.measures import align_codes as align_codes
from .data.errors import DataError as DataError
from .data.read import read_dataset as read_dataset
from .data.relations_file import read_relations as read_relations
from .estimators.classic import ClassicCodeClassifier as ClassicCodeClassifier
from .estimators.classifier import PolycodeClassifier as PolycodeClassifier
from .estimators.classifier import PolycodeClassifierCV as PolycodeClassifierCV
from .estimators.code_map import CodeMap as CodeMap
from .estimators.code_only import CodeOnlyClassifier as CodeOnlyClassifier
from .estimators.encoder import TableEncoder as TableEncoder
from .estimators.inputs.grades import grades_from_levels as grades_from_levels
from .estimators.inputs.grades import grades_from_ranks as grades_from_ranks
from .estimators.ordinal import PolycodeOrdinalRegressor as PolycodeOrdinalRegressor
from .estimators.ranker import PolycodeRanker as PolycodeRanker
from .estimators.ranker import PolycodeRankerCV as PolycodeRankerCV
from .notebook.explore import explore as explore
from .relations.class_relations import ClassRelations as ClassRelations
from .solver.problem import SolverError as SolverError
from .storage.model_file import load_model as load_model
from .storage.model_file import save_model as save_model

__version__: str
