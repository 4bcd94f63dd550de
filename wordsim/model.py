"""What all models share: fixed parameters, copying and saving."""

import copy
import dataclasses
from collections.abc import Sequence
from html import escape
from textwrap import shorten
from typing import Any, ClassVar, Self

import numpy as np

from wordsim import storage
from wordsim.errors import InputError, listing
from wordsim.files import FilePath
from wordsim.storage import State


class Storable:
    """Something that `save` writes and `wordsim.load` reads."""

    kind: ClassVar[str]

    def to_state(self) -> State:
        raise NotImplementedError

    @classmethod
    def from_state(cls, state: State) -> Self:
        raise NotImplementedError

    def save(self, path: FilePath) -> None:
        """Write a model file. An existing file is replaced only once the new one is complete."""
        storage.write(path, self.kind, self.to_state())

    def summary(self) -> dict[str, object]:
        """What a person would want to know: the settings in force, and how far any training has come."""
        return {}

    def _repr_html_(self) -> str | None:
        rows = "".join(
            f"<tr><th>{escape(name)}</th><td>{escape(str(value))}</td></tr>"
            for name, value in self.summary().items()
        )
        return f"<table><caption>{type(self).__name__}</caption>{rows}</table>" if rows else None

    def __copy__(self) -> Self:
        # A shallow copy would share weights, so that training one would change the other.
        return copy.deepcopy(self)


def joint_summary(members: Sequence[Storable]) -> dict[str, object]:
    """The summary of models of one kind, with each different value once."""
    each = [member.summary() for member in members]
    merged = {name: " ".join(dict.fromkeys(str(facts.get(name)) for facts in each)) for name in each[0]}
    return {"members": f"{len(members)} of kind {members[0].kind}", **merged}


@dataclasses.dataclass(eq=False)
class Model(Storable):
    """A dataclass whose fields are its parameters. They are checked in `__post_init__`, and then fixed."""

    @property
    def parameters(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def summary(self) -> dict[str, object]:
        return {
            name: value if isinstance(value, str | int | float) else shorten(str(value), 80)
            for name, value in self.parameters.items()
            if value is not None and not (isinstance(value, tuple) and not value)
        }

    def with_parameters(self, **changes: Any) -> Self:
        """Return a new, untrained model that differs in these parameters."""
        if unknown := sorted(changes.keys() - self.parameters.keys()):
            raise InputError(
                f"{type(self).__name__} has no parameter {listing(unknown)}; "
                f"it has {listing(self.parameters, 40)}"
            )
        return dataclasses.replace(self, **changes)

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dataclass_fields__:
            if name in self.__dict__:
                raise AttributeError(f"{name} is fixed; with_parameters({name}=...) gives a new model")
            value = value.item() if isinstance(value, np.generic) else value
        super().__setattr__(name, value)
