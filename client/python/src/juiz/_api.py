"""The messages of juiz.v1, as attributes of `v1`.

They are in a descriptor pool of their own, so a program may also use code generated from proto/.
"""

from importlib.resources import files
from types import SimpleNamespace
from typing import Any, TypeAlias

from google.protobuf import descriptor_pb2, message_factory

Message: TypeAlias = Any

# The size in which large files travel best.
CHUNK_BYTES = 256 << 10

_descriptors = descriptor_pb2.FileDescriptorSet.FromString(
    files("juiz").joinpath("api.binpb").read_bytes()
)
v1 = SimpleNamespace(
    **{
        name.removeprefix("juiz.v1."): message
        for name, message in message_factory.GetMessages(list(_descriptors.file)).items()
    }
)


def enum_names(message: Message, field: str, prefix: str) -> dict[int, str]:
    """The names of a field's values by number, in lower case and without their prefix."""
    values = message.DESCRIPTOR.fields_by_name[field].enum_type.values
    return {value.number: value.name.removeprefix(prefix).lower() for value in values}
