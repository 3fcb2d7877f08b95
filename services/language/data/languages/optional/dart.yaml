dart:
  name: Dart
  rank: 300
  extensions: [.dart]
  platforms: {dmoj: [DART], judge0: [90]}
  tools: [dart]
  places: [/opt/juiz/toolchains/dart/bin, /usr/lib/dart/bin]
  install: micromamba create -y -c conda-forge -p /opt/juiz/toolchains/dart dart-sdk=3.12
  version: ["{tool}", --version]
  # `dart` itself would start these as children, which under Landlock cannot find their stacks.
  compile: ["{home}/bin/dartaotruntime", "{home}/bin/snapshots/gen_kernel_aot.dart.snapshot",
            --platform, "{home}/lib/_internal/vm_platform_strong.dill", --no-link-platform, "{flags}",
            -o, solution.dill, "{main}"]
  compile_seconds: 30
  keep: [solution.dill]
  run: ["{home}/bin/dartvm", "--old_gen_heap_size={memory_mib}", "{program}/solution.dill"]
  extra_seconds: 0.2
  extra_memory_mib: 64
  out_of_memory: [Out of Memory, Exhausted heap space]
  self_test: |
    import 'dart:io';
    void main() => print(stdin.readLineSync()!.split(' ').map(int.parse).reduce((a, b) => a + b));
