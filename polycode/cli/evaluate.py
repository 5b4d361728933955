"""`polycode evaluate`: how well a recipe, a saved model or any other model does on new rows."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import asdict
from typing import Any

import numpy as np

from polycode.cli.flags import fitting_defaults
from polycode.cli.inputs import dataset_like, dataset_or_predictions, from_flags, relations_of
from polycode.cli.terminal import print_json, print_lines, print_table, print_warnings, run_all
from polycode.data.dataset import Dataset
from polycode.data.predictions_file import PredictionsFile
from polycode.data.reading.table import Format
from polycode.evaluation.answers import adapted_to, answers_of, encoded, final_step
from polycode.evaluation.measures import MEASURES, Measure
from polycode.evaluation.recipe import Recipe
from polycode.evaluation.reports import breakdown
from polycode.evaluation.reports.evaluation import Evaluation, evaluation_fits, shuffled_fits
from polycode.evaluation.reports.other_model import OtherModelReport
from polycode.evaluation.splits import Splits
from polycode.splitting.copies import MANY_KNOWN, share_in
from polycode.storage.model_file import load_model, predictor_in

_MOST_CLASSES = 30
_BRACKETS = "In brackets are 95% intervals."
_NOT_NEW = (
    "The model was fitted to many of these rows, so this is its training error. For its error on "
    "new rows, leave out --model."
)


def run(options: Namespace) -> None:
    if options.model:
        _saved_model(options)
    elif isinstance(found := dataset_or_predictions(options), PredictionsFile):
        _other_model(found, options)
    else:
        _recipe(found, options)


def _recipe(data: Dataset, options: Namespace) -> None:
    relations, test, warnings = relations_of(options, data), None, data.warnings
    if options.test:
        form = from_flags(Format, options, member=options.test_member, sheet=options.test_sheet)
        described = relations.classes if relations else []
        test = dataset_like(options, data, (options.test, form), is_test=True, described=described)
        warnings += [f"In the test file: {text}" for text in test.warnings]
    print_warnings(warnings)
    recipe = from_flags(Recipe, options, relations=relations)
    splits = Splits.of_all_rows(data, options.folds, recipe.seed, test)
    fits, of_fits = run_all(evaluation_fits(splits, recipe) + shuffled_fits(splits, recipe), "Fit")
    print_warnings(of_fits)
    evaluation = Evaluation(splits, recipe, fits)
    classes = breakdown.per_class(evaluation)
    if options.json:
        content = {
            "estimator": recipe.describe(data),
            "measured_on": splits.description,
            "meaning": evaluation.headline(),
            "measures": {
                _key(one.measure): {
                    name: part for name, part in asdict(one).items() if name != "measure"
                }
                for one in evaluation.comparisons
            },
            "shuffled": evaluation.shuffled and asdict(evaluation.shuffled),
            "classes": classes.to_dict("records"),
        }
        print_json(content | {"warnings": warnings + of_fits})
        return
    print(f"{recipe.describe(data)} on {data.size}.")
    print_lines(*filter(None, [evaluation.headline(), evaluation.on_shuffling()]))
    print_lines(f"Measured on {splits.description}. {_BRACKETS}", "")
    print_table(evaluation.summary())
    print()
    _print_classes(classes)


def _other_model(file: PredictionsFile, options: Namespace) -> None:
    print_warnings(file.warnings)
    report, chart = OtherModelReport(file), file.chart
    classes, notes = report.per_class(), [note.text for note in file.notes if not note.doubt]
    if options.json:
        measures = {
            _key(measure): {side: asdict(one) for side, one in sides.items()}
            for measure, sides in report.figures.items()
        }
        content = {"models": list(file.models), "rows": len(file.y), "meaning": report.headline()}
        pairs = {"inseparable": chart.inseparable_pairs_, "changes": getattr(chart, "changes_", [])}
        details = {"classes": classes.to_dict("records"), **pairs, "notes": notes}
        print_json(content | {"measures": measures, **details, "warnings": file.warnings})
        return
    print_lines(report.headline(), *notes, _BRACKETS, "")
    print_table(report.summary())
    print_lines("", *report.on_floor(), *report.on_changes(), chart.summary(), "")
    if whose := report.on_classes():
        print_lines(whose)
    if len(classes) > _MOST_CLASSES:
        print(f"These are the {_MOST_CLASSES} hardest classes. --json has them all.")
        classes = classes.nsmallest(_MOST_CLASSES, "F1")
    _print_classes(classes)


def _saved_model(options: Namespace) -> None:
    for name, default in fitting_defaults().items():
        if name not in ("label", "seed") and getattr(options, name) != default:
            options.parser.error(f"--{name.replace('_', '-')} does not apply to a saved model")
    model = predictor_in(load_model(options.model))
    data = dataset_like(options, model, is_test=True, label=options.label)
    rows = encoded(model, data.X)
    known = share_in(rows, getattr(final_step(model), "training_digests_", np.zeros(0, np.uint64)))
    warnings = data.warnings + [_NOT_NEW] * (known > MANY_KNOWN)
    print_warnings(warnings)
    answers = answers_of(adapted_to(model, data.X), data.X)
    found = {
        one: one.estimate(one.of_rows(data.y, answers), data.groups) for one in MEASURES[data.task]
    }
    if options.json:
        measures = {_key(one): {"polycode": asdict(value)} for one, value in found.items()}
        print_json({"rows": len(data.X), "measures": measures, "warnings": warnings})
        return
    print_lines(f"Measured on {len(data.X):,} rows. {_BRACKETS}", "")
    print_table([[one.name, one.show_interval(value)] for one, value in found.items()])


def _print_classes(table: Any) -> None:
    print_table([list(table), *table.round(3).astype(object).fillna("–").itertuples(index=False)])


def _key(measure: Measure) -> str:
    return measure.name.lower().replace(" ", "_")
