"""Walks for batch learners, which assign every sample and then update every prototype."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.algorithms.contract import Winners
from workbench.algorithms.prototypes.kmeans import KMeans, KMeansTrainer
from workbench.algorithms.prototypes.som import SOM, SOMTrainer
from workbench.arrays import Array
from workbench.i18n import format_count, tr
from workbench.project.steps.competition import get_distance_formula, write_competition
from workbench.project.steps.neighbourhood import MapWalk
from workbench.project.steps.walk import Walk, WalkStep
from workbench.project.steps.worksheet import (
    MathText,
    Worksheet,
    format_indices,
    format_sum,
    format_value,
    format_values,
    format_vector,
    select_top_indices,
)

_MAX_SUM_TERMS = 2


class PhaseWalk(Walk):
    """One sample serves as the example in every phase."""

    learner: KMeans | SOM
    trainer: KMeansTrainer | SOMTrainer
    has_winner = True

    @property
    def length(self) -> int:
        return 2

    @property
    def is_batch(self) -> bool:
        return True

    @cached_property
    def winners(self) -> Winners:
        return self.trainer.get_snapshot_winners(self.checkpoint.snapshot)

    @cached_property
    def hit_counts(self) -> Array:
        return np.bincount(self.winners.indices, minlength=len(self.arrays["prototypes"]))

    @abstractmethod
    def write_update_phase(self, step: WalkStep, winner: int) -> WalkStep:
        """Write a phase after the assignment, with the neuron `winner` as the example."""

    def compute_step(self, index: int, row: int | None) -> WalkStep:
        index, sheet = max(index, 1), Worksheet()
        row = self.checkpoint.epoch % len(self.training_rows) if row is None else row
        step = WalkStep(
            index, self.format_title(index), sheet, self.arrays, self.arrays, groups=self.winners.indices
        )
        if index > 1:
            return self.write_update_phase(step, int(self.winners.indices[row]))
        sheet.add_text(tr("Every sample goes to the nearest prototype. Choose any sample to see how."))
        self.write_sample(sheet, row)
        W, learner = self.arrays["prototypes"], self.learner
        outputs = write_competition(sheet, self.training_data.X[row], W, learner.metric, learner.unit)
        return replace(step, row=row, outputs=outputs, shows_assignments=True)

    def write_units(self, sheet: Worksheet) -> None:
        if self.is_scaled:
            sheet.add_note(tr("Numbers are in scaled units."))
        if self.trainer.has_missing:
            sheet.add_note(tr("Each input is averaged over the samples that have it."))


class KMeansWalk(PhaseWalk):
    learner: KMeans
    trainer: KMeansTrainer

    @property
    def length(self) -> int:
        return 3 if self.learner.refine else 2

    def write_introduction(self, sheet: Worksheet) -> None:
        sheet.add_text(
            tr("Each sample joins its nearest centroid. Then each centroid moves to its samples' mean.")
        )
        sheet.add_formula(get_distance_formula(self.learner.metric), "w = Σ x / N")

    def write_update_phase(self, step: WalkStep, winner: int) -> WalkStep:
        W = self.arrays["prototypes"]
        updated = self.trainer.update_centroids(W, self.winners.indices)
        if step.index > 2:
            return self._write_refinement(step, updated)
        sheet, shown = (
            step.sheet,
            select_top_indices(np.where(np.arange(len(W)) == winner, np.inf, self.hit_counts)),
        )
        members, size = (
            self.trainer.points[self.winners.indices == winner],
            format_count(self.hit_counts[winner]),
        )
        sheet.add_heading(tr("Each centroid moves to its samples' mean"))
        self.write_units(sheet)
        terms = format_sum([format_vector(x, 4) for x in members[:_MAX_SUM_TERMS]], len(members))
        lines = [f"w_{{{winner + 1}}} = Σ x / N"]
        if not self.trainer.has_missing:
            lines += [f"= [{terms}] / {size}", f"= {format_vector(members.sum(axis=0))} / {size}"]
        sheet.add_formula(
            *lines, f"{'∝' if self.trainer.is_cosine else '='} {format_vector(updated[winner])}"
        )
        if self.trainer.is_cosine:
            sheet.add_note(
                tr("With cosine distance the samples' directions are averaged; length does not count.")
            )
        columns = {
            tr("Cluster"): format_indices(shown),
            MathText("N"): [format_count(n) for n in self.hit_counts[shown]],
        }
        if W.shape[1] <= 2:
            columns[MathText("w")] = [format_vector(W[j], 4) for j in shown]
        columns[tr("New w")] = [format_vector(updated[j], 4) for j in shown]
        sheet.add_table(columns, shown == winner, len(W))
        if not self.hit_counts.all():
            sheet.add_note(
                tr("A centroid with no samples restarts on the sample that is furthest from its own.")
            )
        if np.array_equal(updated, W):
            sheet.add_text(tr("No centroid moves."))
        return replace(step, after={"prototypes": updated}, shows_assignments=True)

    def _write_refinement(self, step: WalkStep, updated: Array) -> WalkStep:
        sheet, refined = step.sheet, self.next_snapshot.arrays["prototypes"]
        sheet.add_heading(tr("Refinement"))
        if np.array_equal(refined, updated):
            sheet.add_text(
                tr(
                    "Refinement changes nothing in this epoch. It looks only once the error has almost "
                    "stopped falling, and keeps a move only if the error falls."
                )
            )
        else:
            sheet.add_text(
                tr("Centroids leave the places where they help least, and split the clusters that gain most.")
            )
            before = self.trainer.evaluate_weights({"prototypes": updated}).measures["sse"]
            errors = {
                "before": format_value(before),
                "after": format_value(self.next_snapshot.measures["sse"]),
            }
            sheet.add_text(tr("The sum of squares falls from {before} to {after}.", **errors))
        return replace(step, before={"prototypes": updated}, after={"prototypes": refined}, groups=None)


class BatchMapWalk(PhaseWalk, MapWalk):
    learner: SOM
    trainer: SOMTrainer

    def write_introduction(self, sheet: Worksheet) -> None:
        sheet.add_text(
            tr(
                "Every sample finds its winner. Then each neuron moves to a mean of the samples, "
                "in which those that were won nearby on the map count most."
            )
        )
        sheet.add_formula(get_distance_formula(self.learner.metric), "w = Σ h·x / Σ h")
        self.write_neighbourhood(sheet)

    def write_update_phase(self, step: WalkStep, winner: int) -> WalkStep:
        sheet, updated = (
            step.sheet,
            self.trainer.compute_batch_update(self.checkpoint.snapshot, self.radius),
        )
        r, h = self.compute_neighbourhood(winner)
        active_neurons = np.flatnonzero(self.hit_counts)
        shown, weights = (
            active_neurons[select_top_indices((h * self.hit_counts)[active_neurons])],
            h[self.winners.indices],
        )
        sheet.add_heading(tr("Neuron {n} moves to a weighted mean, as each of the others does", n=winner + 1))
        self.write_units(sheet)
        self.write_neighbourhood(sheet)
        columns = {
            tr("Winner"): format_indices(shown),
            MathText("r"): format_values(r[shown], 4),
            MathText("h"): format_values(h[shown], 4),
            tr("Samples"): [format_count(n) for n in self.hit_counts[shown]],
        }
        if updated.shape[1] <= 2:
            columns[MathText("Σ x")] = [
                format_vector(np.nansum(self.training_data.X[self.winners.indices == j], 0), 4) for j in shown
            ]
        sheet.add_table(columns, shown == winner, len(active_neurons))
        if cohesion := self.learner.cohesion:
            is_partner = self.trainer.find_cohesion_neurons(self.checkpoint.snapshot) == winner
            weights = weights + cohesion * is_partner
            sheet.add_note(
                tr(
                    "Cohesion adds {value} to h where this is the winner's nearest neighbour. Samples: {n}.",
                    value=format_value(cohesion),
                    n=format_count(int(is_partner.sum())),
                )
            )
        total = np.einsum("n,nf->f", weights, np.nan_to_num(self.training_data.X))
        divisor = format_vector(np.einsum("n,nf->f", weights, ~np.isnan(self.training_data.X)))
        sheet.add_formula(
            f"w_{{{winner + 1}}} = Σ h·x / Σ h",
            f"= {format_vector(total)} / "
            f"{divisor if self.trainer.has_missing else format_value(weights.sum())}",
            f"= {format_vector(updated[winner])}",
        )
        return replace(step, after={**self.arrays, "prototypes": updated}, neighbourhood_weights=h)
