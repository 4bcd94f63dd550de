"""What all models share: fixed parameters, copying and saving."""

import copy
import dataclasses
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

    def __copy__(self) -> Self:
        # A shallow copy would share weights, so that training one would change the other.
        return copy.deepcopy(self)


@dataclasses.dataclass(eq=False)
class Model(Storable):
    """A dataclass whose fields are its parameters. They are checked in `__post_init__`, and then fixed."""

    @property
    def parameters(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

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
