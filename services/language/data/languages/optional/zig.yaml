zig:
  name: Zig
  rank: 300
  extensions: [.zig]
  platforms: {dmoj: [ZIG]}
  tools: [zig]
  places: [/opt/juiz/toolchains/zig/bin]
  install: micromamba create -y -c conda-forge -p /opt/juiz/toolchains/zig zig=0.15
  version: [/bin/sh, -c, 'echo Zig $("$0" version)', "{tool}"]
  flags: [-OReleaseSafe, -fstrip, -mcpu=baseline]
  # Builds the compiler's own runtime. A compile gets a copy of the cache that holds it.
  prepare:
    command: [/bin/sh, -c, 'echo "pub fn main() void {}" > a.zig && exec "$@" a.zig', sh,
              "{tool}", build-exe, "{flags}"]
    keep: [.cache]
  compile: [/bin/sh, -c, 'cp -r --no-preserve=mode "$0/.cache" . && exec "$@"', "{prepared}",
            "{tool}", build-exe, "{flags}", --name, solution, "{main}"]
  compile_environment: [ZIG_GLOBAL_CACHE_DIR=.cache, ZIG_LOCAL_CACHE_DIR=.cache]
  compile_seconds: 60
  keep: [solution]
  run: ["{program}/solution"]
  out_of_memory: ["error: OutOfMemory"]
  self_test: |
    const std = @import("std");
    pub fn main() !void {
        var text: [9]u8 = undefined;
        _ = try std.posix.read(0, &text);
        const sum = try std.fmt.parseInt(u8, text[0..2], 10) + try std.fmt.parseInt(u8, text[3..5], 10);
        _ = try std.posix.write(1, &.{ '0' + sum / 10, '0' + sum % 10 });
    }
