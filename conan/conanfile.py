"""The Conan 2 recipe. docs/building.md shows its use."""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain
from conan.tools.files import copy
from conan.tools.gnu import PkgConfigDeps


class JuizRecipe(ConanFile):
    name = "juiz"
    description = "A judging backend for programming contests"
    package_type = "application"
    settings = "os", "arch", "compiler", "build_type"
    requires = (
        "abseil/[>=20220623]",
        "cli11/[>=2.1 <3]",
        "grpc/[>=1.51 <2]",
        "libarchive/[>=3.6 <4]",
        "libcurl/[>=7.88 <9]",
        "libmicrohttpd/[>=0.9.75 <2]",
        "libpq/[>=15]",
        "libseccomp/[>=2.5 <3]",
        "nlohmann_json/[>=3.11 <4]",
        "openssl/[>=3 <4]",
        "prometheus-cpp/[>=1.0 <2]",
        "protobuf/[>=3.21 <4]",
        "pugixml/[>=1.13 <2]",
        "spdlog/[>=1.10 <2]",
        "sqlite3/[>=3.40 <4]",
        "yaml-cpp/[>=0.7 <1]",
        "zlib/[>=1.2 <2]",
    )

    def set_version(self) -> None:
        project = (Path(self.recipe_folder).parent / "CMakeLists.txt").read_text()
        self.version = re.findall(r"project\(juiz VERSION (\S+)", project)[0]

    def export_sources(self) -> None:
        root = Path(self.recipe_folder).parent
        for file in ("CMakeLists.txt", "README.md"):
            copy(self, file, root, self.export_sources_folder, excludes="*/*")
        for folder in ("client", "cmake", "docs", "plugins", "proto", "services"):
            copy(self, "*", root / folder, Path(self.export_sources_folder) / folder)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def layout(self) -> None:
        self.folders.root = ".."
        self.folders.build = "build-conan"
        self.folders.generators = "build-conan/generators"

    def generate(self) -> None:
        toolchain = CMakeToolchain(self, generator="Ninja")
        toolchain.cache_variables["JUIZ_BUILD_TESTS"] = False
        toolchain.user_presets_path = False
        # Juiz is 64-bit only. Without -m64, this build shares the presets' compiler cache.
        toolchain.blocks.remove("arch_flags")
        toolchain.generate()
        CMakeDeps(self).generate()
        PkgConfigDeps(self).generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()

    def package_info(self) -> None:
        # Juiz brings a CMake package of its own, and no library to link.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["lib/cmake/Juiz"]
        self.cpp_info.libdirs = []
