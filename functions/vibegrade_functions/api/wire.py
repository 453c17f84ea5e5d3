"""What the request and reply shapes have in common."""

from typing import Annotated

from fastapi import Path
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

# Spring's ids, and our SQL columns, are signed 64-bit integers.
_LARGEST_ID = 2**63 - 1


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("an id is an integer")
    return value


Id = Annotated[int, Field(ge=0, le=_LARGEST_ID), BeforeValidator(_not_boolean)]
SpecId = Annotated[int, Path(alias="specId", ge=0, le=_LARGEST_ID)]
PathId = Annotated[int, Path(alias="id", ge=0, le=_LARGEST_ID)]


class Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)
