"""What all models share: fixed parameters, copying and saving."""

import copy
import dataclasses
from collections.abc import Sequence
from html import escape
from textwrap import shorten
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np

from wordsim._core import storage
from wordsim._core.files import FilePath
from wordsim._core.storage import State
from wordsim.errors import InputError, listing

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

DefaultsT = TypeVar("DefaultsT", bound="DataclassInstance")


class Storable:
    """Something that `save` writes and `wordsim.load` reads."""

    kind: ClassVar[str]

    @property
    def settings(self) -> dict[str, Any]:
        """The values in force for the parameters, if there are any."""
        return {}

    def to_state(self) -> State:
        """Describe this object for a model file.

        Returns
        -------
        dict
            Nested JSON values and numeric arrays.
        """
        raise NotImplementedError

    @classmethod
    def from_state(cls, state: State) -> Self:
        """Build an object from its description in a model file.

        Parameters
        ----------
        state : dict
            What `to_state` gave.

        Returns
        -------
        object of this class
        """
        raise NotImplementedError

    @classmethod
    def upgraded(cls, state: State, stored_format: int) -> State:
        """Bring a stored state up to the present format, so that it gives the results that it gave.

        Parameters
        ----------
        state : dict
            The state as it is in the file.
        stored_format : int
            The file's format, which may be the present one.

        Returns
        -------
        dict
            A state for `from_state`.
        """
        return state

    def save(self, path: FilePath) -> None:
        """Write a model file, which `wordsim.load` opens.

        Parameters
        ----------
        path : str or path
            An existing file is replaced only once the new one is complete.

        Raises
        ------
        InputError
            If the file would not open, as with a weight that is NaN. Nothing is written.
        """

        def check(state: State) -> None:
            try:
                self.from_state(state)
            except storage.INCONSISTENT as error:
                raise InputError(f"{path} was not written, because it would not open: {error}") from error

        storage.write(path, self.kind, self.to_state(), check)

    def summary(self) -> dict[str, object]:
        """Say what a person would want to know.

        Returns
        -------
        dict
            The settings in force, and how far any training has come.
        """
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
    """A dataclass whose fields are its parameters. They are checked in `__post_init__`, and then fixed.

    A parameter whose default depends on something else is None until it is given. The model keeps such
    defaults in a frozen dataclass, lays its own values over them with `_over`, and reports the result from
    `_chosen_settings`.
    """

    @property
    def parameters(self) -> dict[str, Any]:
        """The parameters as they were given, with None for those left to the model."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    @property
    def settings(self) -> dict[str, Any]:
        """The values in force: the parameters, with what the model has chosen for those left at None."""
        return self.parameters | self._chosen_settings()

    def _chosen_settings(self) -> dict[str, Any]:
        return {}

    def _over(self, defaults: DefaultsT) -> DefaultsT:
        """`defaults`, with each field replaced by the parameter of that name if that was given."""
        names = self.__dataclass_fields__.keys() & defaults.__dataclass_fields__.keys()
        given = {name: value for name in names if (value := getattr(self, name)) is not None}
        return dataclasses.replace(defaults, **given)

    def summary(self) -> dict[str, object]:
        return {
            name: value if isinstance(value, str | int | float) else shorten(str(value), 80)
            for name, value in self.settings.items()
            if value is not None and not (isinstance(value, tuple) and not value)
        }

    def with_parameters(self, **changes: Any) -> Self:
        """Make a new, untrained model that differs in some parameters.

        Parameters
        ----------
        **changes
            Parameters of this model, with their new values.

        Returns
        -------
        model of this class
        """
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
