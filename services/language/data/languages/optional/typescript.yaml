typescript:
  like: javascript
  name: TypeScript
  rank: 200
  extensions: [.ts]
  platforms:
    judge0: {ids: [74, 94, 101], file: script.ts}
    sandbox-fusion: [typescript]
  mounts: [/opt/juiz/toolchains/typescript/lib]
  tools: [tsc]
  places: [/opt/juiz/toolchains/typescript/bin]
  package: nodejs npm
  install: npm install -g --prefix /opt/juiz/toolchains/typescript typescript@5 @types/node@20
  version: [/bin/sh, -c, 'sed -n "s/^ *\"version\": \"\([^\"]*\).*/TypeScript \1/p" "$0"', "{home}/package.json"]
  # As a module, a source may declare names that Node's types have too, such as require.
  flags: [--target, es2022, --lib, es2022, --module, commonjs, --moduleDetection, force,
          --esModuleInterop, --skipLibCheck]
  compile: [/bin/sh, -c, '/usr/bin/node "$@" && mv "${0%.ts}.js" "$0.js"', "{main}", "{tool}",
            "{flags}", --typeRoots, "{home}/../@types", "{sources}"]
  compile_seconds: 30
  run: [/usr/bin/node, "--max-old-space-size={memory_mib}", "--stack-size={stack_kib}",
        --report-on-fatalerror, --report-filename=/proc/self/fd/3,
        --require, "{support}/preload.cjs", "{main}.js"]
  self_test: |
    declare const require: any;
    const [a, b]: number[] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
    console.log(a + b);
