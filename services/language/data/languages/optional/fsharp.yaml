fsharp:
  name: F#
  rank: 300
  extensions: [.fs, .fsx]
  platforms:
    dmoj: [MONOFS]
    judge0: {ids: [87], name: "F# (.NET {version})", file: script.fsx, interpreted: true}
  mounts: [/opt/juiz/toolchains/dotnet/lib]
  tools: [dotnet]
  places: [/opt/juiz/toolchains/dotnet/lib/dotnet]
  install: micromamba create -y -c conda-forge -p /opt/juiz/toolchains/dotnet dotnet-sdk
  version: [/bin/sh, -c, 'echo .NET SDK $(ls "${0%/*}/sdk" | sort -V | tail -n 1)', "{tool}"]
  support_files: [dotnet/dotnet.sh]
  flags: [--optimize+]
  compile: [/bin/sh, "{support}/dotnet.sh", "{tool}", fsharp, "{sources}", "{flags}"]
  compile_seconds: 60
  keep: [out]
  run: [/bin/sh, "{support}/dotnet.sh", "{tool}", run, "{memory_mib}", "{program}/out/solution.dll"]
  extra_seconds: 0.2
  extra_memory_mib: 48
  out_of_memory: [System.OutOfMemoryException, Out of memory.]
  self_test: stdin.ReadLine().Split() |> Array.sumBy int |> stdout.Write
