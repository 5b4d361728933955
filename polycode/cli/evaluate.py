"""`polycode evaluate`: how well a recipe, a saved model or any other model does on new rows."""

from __future__ import annotations

import argparse
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from polycode.cli import flags
from polycode.cli.terminal import (
    print_json,
    print_table,
    print_warnings,
    printable,
    status,
    whole_number,
)

if TYPE_CHECKING:
    from polycode.data.predictions_file import PredictionsFile

_MOST_CLASSES = 30
_NOT_NEW = (
    "The model was fitted to many of these rows, so this is its training error. For its error on "
    "new rows, leave out --model."
)


def add_command(commands: Any) -> None:
    help = "measure a fit on rows that it has not seen, beside a random forest"
    parser = flags.new_command(commands, "evaluate", _run, help, "sat.trn --test sat.tst")
    way = parser.add_mutually_exclusive_group()
    way.add_argument(
        "--folds",
        type=whole_number(1, 100),
        metavar="N",
        help="cross-validate; 1 holds out a fifth (default: the file's own split, or "
        "else 5, or 1 above 5,000 rows)",
    )
    way.add_argument("--test", metavar="FILE", help="fit to all rows, and measure on this file")
    way.add_argument(
        "--model", metavar="MODEL", help="fit nothing: measure this saved model on the file"
    )
    parser.add_argument("--test-member", metavar="NAME", help="the test file within a zip")
    parser.add_argument("--test-sheet", metavar="NAME", help="the test sheet of a workbook")
    flags.add_file(parser)
    flags.add_match(parser)
    flags.add_roles(parser)
    flags.add_recipe(parser)
    flags.add_relations(parser)
    flags.add_predictions(parser)


def _run(options: argparse.Namespace) -> None:
    from polycode.data.predictions_file import PredictionsFile
    from polycode.evaluation.reports import breakdown
    from polycode.evaluation.reports.evaluation import Evaluation, evaluation_fits, shuffled_fits
    from polycode.evaluation.splits import Splits

    if options.model:
        return _saved_model(options)
    data, test = flags.dataset_or_predictions(options), None
    if isinstance(data, PredictionsFile):
        return _other_model(data, as_json=options.json)
    relations = flags.relations_of(options, data)
    if options.test:
        form = replace(
            flags.format_of(options), member=options.test_member, sheet=options.test_sheet
        )
        described = relations.classes if relations else []
        test = flags.dataset_like(
            options, data, (options.test, form), is_test=True, described=described
        )
    warnings = data.warnings + [
        f"In the test file: {text}" for text in (test.warnings if test else [])
    ]
    print_warnings(warnings)
    recipe = replace(flags.recipe_of(options), relations=relations)
    splits = Splits.of_all_rows(data, options.folds, recipe.seed, test)
    fits, ended = evaluation_fits(splits, recipe) + shuffled_fits(splits, recipe), []
    with status("Fitting") as line:
        for number, fit in enumerate(fits, start=1):
            line.say(f"Fit {number} of {len(fits)}")
            ended.append(fit())
    print_warnings(line.warnings)
    evaluation = Evaluation(splits, recipe, ended)
    classes = breakdown.per_class(evaluation)
    if not options.json:
        print(f"{recipe.describe(data)} on {data.size}.")
        told = [evaluation.headline(), evaluation.on_shuffling()]
        told.append(f"Measured on {splits.description}. In brackets are 95% intervals.")
        print(*map(printable, filter(None, told)), sep="\n", end="\n\n")
        print_table(evaluation.summary())
        print()
        return _print_classes(classes)
    measures = {
        _key(one.measure.name): {
            name: value for name, value in asdict(one).items() if name != "measure"
        }
        for one in evaluation.comparisons
    }
    content = {
        "estimator": recipe.describe(data),
        "measured_on": splits.description,
        "meaning": evaluation.headline(),
        "measures": measures,
        "shuffled": evaluation.shuffled and asdict(evaluation.shuffled),
    }
    return print_json(
        content | {"classes": classes.to_dict("records"), "warnings": warnings + line.warnings}
    )


def _other_model(file: PredictionsFile, *, as_json: bool) -> None:
    from polycode.evaluation.reports.other_model import OtherModelReport

    print_warnings(file.warnings)
    report, chart = OtherModelReport(file), file.chart
    notes = [note.text for note in file.notes if not note.doubt]
    if as_json:
        measures = {
            _key(measure.name): {side: asdict(one) for side, one in sides.items()}
            for measure, sides in report.figures.items()
        }
        content = {"models": list(file.models), "rows": len(file.y), "meaning": report.headline()}
        pairs = {"inseparable": chart.inseparable_pairs_, "changes": getattr(chart, "changes_", [])}
        details = {"classes": report.per_class().to_dict("records"), **pairs, "notes": notes}
        return print_json(content | {"measures": measures, **details, "warnings": file.warnings})
    print(
        *map(printable, [report.headline(), *notes]), "In brackets are 95% intervals.\n", sep="\n"
    )
    print_table(report.summary())
    told = [*report.on_floor(), *report.on_changes(), chart.summary()]
    print("", *map(printable, told), "", sep="\n")
    classes = report.per_class()
    if len(classes) > _MOST_CLASSES:
        print(f"These are the {_MOST_CLASSES} hardest classes. --json has them all.")
        classes = classes.nsmallest(_MOST_CLASSES, "F1")
    return _print_classes(classes)


def _print_classes(table: Any) -> None:
    print_table([list(table), *table.round(3).astype(object).fillna("–").itertuples(index=False)])


def _saved_model(options: argparse.Namespace) -> None:
    import numpy as np

    from polycode.evaluation.answers import adapted_to, answers_of, encoded, final_step
    from polycode.evaluation.measures import MEASURES
    from polycode.splitting.copies import MANY_KNOWN, share_in

    unused = [
        "task",
        "numeric",
        "categorical",
        "id",
        "group",
        "ignore",
        "time",
        "split",
        "independent",
        "merge",
        "no_label",
        "learner",
        "C",
        "code_length",
        "distance",
        "balanced",
        "relations",
        "relations_kind",
        "relations_names",
        "predictions",
        "against",
    ]
    for name in unused:
        if getattr(options, name) != options.parser.get_default(name):
            options.parser.error(f"--{name.replace('_', '-')} does not apply to a saved model")
    model = flags.predictor_of(options.model)
    data = flags.dataset_like(options, model, is_test=True, label=options.label)
    rows = encoded(model, data.X)
    known = share_in(rows, getattr(final_step(model), "training_digests_", np.zeros(0, np.uint64)))
    warnings = data.warnings + [_NOT_NEW] * (known > MANY_KNOWN)
    print_warnings(warnings)
    answers = answers_of(adapted_to(model, data.X), data.X)
    found = {
        one: one.estimate(one.of_rows(data.y, answers), data.groups) for one in MEASURES[data.task]
    }
    if options.json:
        measures = {_key(one.name): {"polycode": asdict(value)} for one, value in found.items()}
        return print_json({"rows": len(data.X), "measures": measures, "warnings": warnings})
    print(f"Measured on {len(data.X):,} rows. In brackets are 95% intervals.\n")
    return print_table([[one.name, one.show_interval(value)] for one, value in found.items()])


def _key(name: str) -> str:
    return name.lower().replace(" ", "_")
