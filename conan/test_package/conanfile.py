"""Checks the package as an installation, and that a consumer's CMake finds it."""

import shlex
from pathlib import Path

from conan import ConanFile
from conan.tools.cmake import CMake, cmake_layout


class JuizTest(ConanFile):
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeToolchain"

    def requirements(self) -> None:
        self.requires(self.tested_reference_str)

    def layout(self) -> None:
        cmake_layout(self, generator="Ninja", build_folder="../../build-conan/test_package")

    def build(self) -> None:
        CMake(self).configure()

    def test(self) -> None:
        self.run("juiz test bits --data data", env="conanrun")
        check = Path(self.recipe_folder).parents[1] / "tests/install/check"
        self.run(shlex.join([str(check), self.dependencies["juiz"].package_folder]))
