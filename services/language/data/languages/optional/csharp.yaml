csharp:
  name: C#
  rank: 200
  extensions: [.cs]
  platforms:
    dmoj: [MONOCS]
    judge0: {ids: [51], name: "C# (Mono {version})", file: Main.cs}
    polygon: [csharp*]
    sandbox-fusion: [csharp]
  mounts: [/etc/mono]
  tools: [mcs]
  package: mono-mcs libmono-system-numerics4.0-cil
  version: ["{tool}", --version]
  flags: [-optimize+, -unsafe, -r:System.Numerics, -d:ONLINE_JUDGE]
  dialects: {"@(icpc|cms|boca|judge0/*|sandbox-fusion)": {drop: [-d:ONLINE_JUDGE]}}
  compile: ["{tool}", "{flags}", -out:solution.exe, "{sources}"]
  compile_environment: [MONO_DISABLE_SHARED_AREA=1]
  keep: [solution.exe]
  run: ["{home}/bin/mono", "{program}/solution.exe"]
  run_environment: [MONO_DISABLE_SHARED_AREA=1, MONO_DEBUG=no-gdb-backtrace,
                    "MONO_GC_PARAMS=major=marksweep,soft-heap-limit={memory_mib}m"]
  extra_seconds: 0.1
  extra_memory_mib: 32
  out_of_memory: [System.OutOfMemoryException]
  self_test: |
    using System; using System.Linq;
    class Sum { static void Main() { Console.Write(Console.ReadLine().Split().Sum(int.Parse)); } }
