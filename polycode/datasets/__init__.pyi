from .loaders import load_figure_2 as load_figure_2
from .loaders import load_table as load_table
from .loaders import load_toy as load_toy
from .loaders import load_vowel_chart as load_vowel_chart
