haskell:
  name: Haskell
  rank: 200
  extensions: [.hs]
  platforms:
    dmoj: [HASK]
    judge0: {ids: [61], name: "Haskell (GHC {version})"}
    polygon: [haskell*]
  mounts: [/var/lib/ghc]
  tools: [ghc]
  places: [~/.ghcup/bin]
  package: ghc
  version: ["{tool}", --version]
  flags: [-O2]
  dialects: {judge0/*: {drop: [-O2]}}
  compile: ["{tool}", "{flags}", -v0, -rtsopts=ignore, "-i{each_folder}", -optl-s, -o, solution, "{main}"]
  flags_if_present: {/usr/bin/ld.gold: [-optl-fuse-ld=gold]}
  compile_seconds: 30
  keep: [solution]
  run: ["{program}/solution"]
  # With a limit, the collector compacts a large heap instead of copying it.
  run_environment: ["GHCRTS=-M{memory_mib}m -A4m"]
  extra_memory_mib: 16
  out_of_memory: [Heap exhausted]
  self_test: main = interact (show . sum . map read . words)
