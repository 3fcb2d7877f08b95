#!/bin/sh
# dotnet.sh DOTNET fsharp|visualbasic MAIN-FILE ARGUMENT...  compiles out/solution.dll.
# dotnet.sh DOTNET run MEMORY-MIB PROGRAM ARGUMENT...        runs it.
# The compilers are called directly, since `dotnet build` takes seconds and wants the network.
set -e
dotnet=$1 action=$2
shift 2
root=$(dirname "$(readlink -f "$dotnet")")

# The sandbox has no memory files for a second mapping of code, and no socket for a debugger.
export DOTNET_EnableWriteXorExecute=0 DOTNET_EnableDiagnostics=0 DOTNET_gcServer=0 \
  DOTNET_gcConcurrent=0 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_TieredPGO=0

if [ "$action" = run ]; then
  # Left alone, the collector sizes itself by the host's cache and memory.
  DOTNET_GCHeapHardLimit=$(printf %x $(($1 << 20)))
  export DOTNET_GCHeapHardLimit DOTNET_GCgen0size=400000
  shift
  exec "$dotnet" "$@"
fi

newest() { printf '%s\n' "$@" | sort -V | tail -n 1; }
sdk=$(newest "$root"/sdk/[0-9]*)
runtime=$(newest "$root"/shared/Microsoft.NETCore.App/*)
printf -- '-r:%s\n' "$(newest "$root"/packs/Microsoft.NETCore.App.Ref/*/ref/*)"/*.dll >references
mkdir -p out
printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s"}}}' \
  "${runtime##*/}" >out/solution.runtimeconfig.json

main=$1
shift
if [ "$action" = visualbasic ]; then
  exec "$dotnet" "$sdk/Roslyn/bincore/vbc.dll" -nologo -nostdlib -vbruntime- -vbruntime:"$(
    sed -n 's/^-r:\(.*Microsoft.VisualBasic.Core.dll\)/\1/p' references
  )" -define:_MYTYPE=\"Empty\" @references -out:out/solution.dll "$main" "$@"
fi
cp "$sdk/FSharp/FSharp.Core.dll" out
# A program starts in its last file.
exec "$dotnet" "$sdk/FSharp/fsc.dll" --nologo --noframework --targetprofile:netcore \
  --nowin32manifest --nocopyfsharpcore @references -r:out/FSharp.Core.dll --out:out/solution.dll \
  "$@" "$main"
