"""Make a Case of what a reader found, and place whatever is wrong with it in the text."""

from __future__ import annotations

from graphmodels.arrays import Array
from graphmodels.errors import InputError
from graphmodels.inputs.fields import Breach, Locator
from graphmodels.inputs.layout import Case, Layout
from graphmodels.inputs.pasted import Paste, Span


def assemble(
    paste: Paste, layout: Layout, stated: dict[str, Span], found: dict[str, tuple[Array, Locator]]
) -> Case:
    """Raise what breaks a guarantee, and record what passes a limit."""
    numbers = {name: int(word.text) for name, word in stated.items()}

    def placed(breach: Breach) -> InputError:
        if breach.name in stated or not found:
            return paste.error(breach.cause, stated.get(breach.name, min(stated.values())).offset)
        _, locate = found.get(breach.name, next(iter(found.values())))
        return paste.error(breach.cause, locate(breach.at))

    for field in layout.arrays:
        shape = found[field.name][0].shape
        for name, size in zip(field.shape, shape, strict=True):
            if (
                wanted := numbers.setdefault(name, size) if isinstance(name, str) else name
            ) != size:
                what = f"{name} is" if isinstance(name, str) else "a side should be"
                cause = f"{what} {wanted}, but the {field.name} is {'×'.join(map(str, shape))}"
                raise placed(Breach(cause, True, str(name) if name in stated else field.name))
    case = layout.case({name: array for name, (array, _) in found.items()}, numbers)
    breaches = list(layout.breaches(case))
    for breach in breaches:
        if breach.firm:
            raise placed(breach)
    if layout.official:
        paste.excesses += map(placed, breaches)
    return case
