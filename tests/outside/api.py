"""The gRPC API through grpcio, with no generated code."""

import subprocess
import tempfile

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from server import ROOT


def bearer(token):
    return [("authorization", f"Bearer {token}")] if token else []


class Api:
    def __init__(self, address, token=None):
        self.channel = grpc.insecure_channel(address)
        self.token = token
        self.pool = descriptor_pool.DescriptorPool()
        self.factory = message_factory.MessageFactory(self.pool)
        with tempfile.NamedTemporaryFile() as compiled:
            subprocess.run(
                ["protoc", "-Iproto", "-Ibuild/standard-proto", "--include_imports"]
                + [f"-o{compiled.name}", "juiz/v1/submission.proto"]
                + ["grpc/reflection/v1alpha/reflection.proto"],
                cwd=ROOT,
                check=True,
            )
            self.learn(compiled.read())

    def learn(self, descriptors):
        for file in descriptor_pb2.FileDescriptorSet.FromString(descriptors).file:
            self.pool.Add(file)
            for message in self.pool.FindFileByName(file.name).message_types_by_name.values():
                self.factory.GetPrototype(message)

    def bind(self, kind, service, name):
        method = self.pool.FindServiceByName(service).methods_by_name[name]
        request_type = self.factory.GetPrototype(method.input_type)
        return kind(
            f"/{service}/{name}",
            lambda r: r if isinstance(r, bytes) else request_type(**r).SerializeToString(),
            self.factory.GetPrototype(method.output_type).FromString,
        )

    def call(self, service, name, requests, timeout=60):
        """Gives the responses to the requests, each of which is a dict or the bytes to send."""
        method = self.bind(self.channel.stream_stream, service, name)
        return method(iter(requests), timeout=timeout, metadata=bearer(self.token))

    def unary(self, service, name, request, token, timeout=60, **options):
        method = self.bind(self.channel.unary_unary, service, name)
        return method(request, timeout=timeout, metadata=bearer(token), **options)

    def verdict(self, number):
        """Its name, as "ACCEPTED"."""
        verdicts = self.pool.FindEnumTypeByName("juiz.v1.Verdict")
        return verdicts.values_by_number[number].name.removeprefix("VERDICT_")
