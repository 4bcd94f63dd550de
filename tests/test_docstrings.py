"""Every public name says what it takes and gives."""

import inspect
import re
from enum import Enum
from importlib import import_module

import pytest

import wordsim as ws


def public_names():
    modules, found = [ws], {}
    for module in modules:
        names = getattr(module, "__all__", [name for name in vars(module) if name.startswith("plot_")])
        for value in (getattr(module, name) for name in names):
            if inspect.ismodule(value):
                modules += [value] * (value not in modules)
            elif inspect.isfunction(value) or inspect.isclass(value):
                found[f"{value.__module__}.{value.__qualname__}"] = value
        if module is ws:
            modules += [
                import_module(f"wordsim.report.{name}") for name in ("reading", "phonotactics", "neighbors")
            ]
    for value in list(found.values()):
        for member in dir(value) if inspect.isclass(value) else ():
            owner = next((base for base in value.__mro__ if member in vars(base)), object)
            if not member.startswith("_") and owner.__module__.startswith("wordsim"):
                attribute = getattr(value, member)
                if inspect.isroutine(attribute) or isinstance(attribute, property):
                    found[f"{owner.__module__}.{owner.__qualname__}.{member}"] = getattr(owner, member)
    return found


PUBLIC = public_names()


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_documents_its_parameters_and_result(name):
    value = PUBLIC[name]
    text = inspect.getdoc(value)
    assert text
    if not callable(value) or (inspect.isclass(value) and issubclass(value, Exception | Enum)):
        return
    signature = inspect.signature(value)
    described = {
        word
        for line in re.findall(r"^\*{0,2}\w[\w, *]*(?= :|$)", text, re.M)
        for word in re.findall(r"\w+", line)
    }
    assert {name for name in signature.parameters if name != "self" and name[0] != "_"} <= described
    if not inspect.isclass(value) and signature.return_annotation not in (None, "None"):
        assert re.search(r"^(Returns|Yields)\n-+$", text, re.M)
