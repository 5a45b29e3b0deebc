"""The duration of one epoch of each trainer, from rates that were measured on two cores."""

_EPOCH_SECONDS, _ROW_SECONDS = 4e-4, 1.2e-7  # the overheads
_GRADIENT_RATE = 4e9  # weights × rows a second
_MATRIX_RATE = 2e10  # multiply-adds a second, of BLAS and LAPACK
_ELEMENT_RATE = 2e8  # elements a second, of the BFGS update
_FACTORISATION_WORK = {"lm": 1.0, "br": 4.0}  # in units of weights³
_GRADIENT_COUNTS = {"scg": 2, **dict.fromkeys(("cgb", "cgf", "cgp", "bfgs", "oss"), 3)}  # per epoch
_UPDATE_ROWS = 3  # a mini-batch's weight update costs as much as the gradient of this many rows


def estimate_epoch_seconds(
    trainer: str, row_count: int, output_count: int, weight_count: int, batch_size: int, state_count: int
) -> float:
    """Estimate one epoch of `trainer`, a key of `TRAINERS`. A full batch has `batch_size == row_count`.

    `state_count` is the number of neurons of a network with delays between its layers, and otherwise 0.
    """
    row_seconds = _ROW_SECONDS + weight_count * (1 + _UPDATE_ROWS / max(batch_size, 1)) / _GRADIENT_RATE
    seconds = _EPOCH_SECONDS + row_count * row_seconds * _GRADIENT_COUNTS.get(trainer, 1)
    if trainer in _FACTORISATION_WORK:
        matrix_rows = row_count * output_count + _FACTORISATION_WORK[trainer] * weight_count
        jacobian_seconds = row_count * (output_count + state_count**2 / 4) * row_seconds
        return seconds + jacobian_seconds + matrix_rows * weight_count**2 / _MATRIX_RATE
    return seconds + (weight_count**2 / _ELEMENT_RATE if trainer == "bfgs" else 0.0)
