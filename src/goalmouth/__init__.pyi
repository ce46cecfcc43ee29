# The public names. Type checkers and editors read this file, and so does __init__.py.

from goalmouth import plots
from goalmouth.analysis.chances import chances as chances
from goalmouth.analysis.distribution import goal_distribution as goal_distribution
from goalmouth.analysis.finishing import finishing as finishing
from goalmouth.analysis.finishing import ranked_shots as ranked_shots
from goalmouth.analysis.form import form as form
from goalmouth.analysis.league import table as table
from goalmouth.analysis.matches import matches as matches
from goalmouth.analysis.matches import scoreline_grid as scoreline_grid
from goalmouth.analysis.matches import scorelines as scorelines
from goalmouth.analysis.players import players as players
from goalmouth.analysis.replay import replay as replay
from goalmouth.analysis.value import value as value
from goalmouth.data.dataset import Dataset as Dataset
from goalmouth.data.simulation import demo as demo
from goalmouth.errors import GoalmouthError as GoalmouthError
from goalmouth.evaluation.comparison import compare as compare
from goalmouth.evaluation.comparison import folds as folds
from goalmouth.evaluation.comparison import trial as trial
from goalmouth.evaluation.explanation import explain as explain
from goalmouth.evaluation.importance import importance as importance
from goalmouth.evaluation.importance import rules as rules
from goalmouth.evaluation.possession import compare_value as compare_value
from goalmouth.evaluation.probes import probe as probe
from goalmouth.feature.table import features as features
from goalmouth.inspection import inspect as inspect
from goalmouth.models.adaptation import fine_tune as fine_tune
from goalmouth.models.adaptation import recalibrate as recalibrate
from goalmouth.models.loading import load_model as load_model
from goalmouth.models.model import Model as Model
from goalmouth.models.possession.model import ValueModel as ValueModel
from goalmouth.models.possession.model import load_value_model as load_value_model
from goalmouth.models.training import train as train
from goalmouth.plots.theme import Theme as Theme
from goalmouth.readers.sources import read as read
from goalmouth.readers.statsbomb.download import competitions as competitions
from goalmouth.report.page import write_report as write_report
from goalmouth.scoring import score as score
from goalmouth.valuing import train_value as train_value
from goalmouth.writing import write as write

plot = plots
__version__: str
