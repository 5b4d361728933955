from .code_map import plot_code_map as plot_code_map
from .code_space import plot_code_space as plot_code_space
from .objective import plot_objective as plot_objective
from .regions import plot_confidence as plot_confidence
from .regions import plot_decision_regions as plot_decision_regions
from .step import plot_step as plot_step
