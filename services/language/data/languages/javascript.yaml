javascript:
  name: JavaScript
  rank: 30
  extensions: [.js, .mjs, .cjs]
  platforms:
    dmoj: [NODEJS]
    jobe: [nodejs]
    judge0:
      {ids: [63, 93, 97, 102], name: "JavaScript (Node.js {version})", file: script.js, interpreted: true}
    sandbox-fusion: {ids: [nodejs], interpreted: true}
  tools: [node, nodejs]
  places: [~/.nvm/versions/node/*/bin]
  package: nodejs
  version: ["{tool}", -p, "'Node.js ' + process.versions.node"]
  dialects:
    judge0/63: {run_flags: [--unhandled-rejections=warn]}
  support_files: [javascript/preload.cjs]
  compile: ["{tool}", --check, "{main}"]
  # Node does not start if it finds OpenSSL's settings but may not read them.
  compile_environment: [OPENSSL_CONF=/dev/null]
  run_environment: [OPENSSL_CONF=/dev/null]
  keep: [.]
  run: ["{tool}", "--max-old-space-size={memory_mib}", "--stack-size={stack_kib}",
        --report-on-fatalerror, --report-filename=/proc/self/fd/3,
        --require, "{support}/preload.cjs", "{main}"]
  extra_seconds: 0.1
  extra_memory_mib: 64
  separate_reports: true
  out_of_memory: [JavaScript heap out of memory, Array buffer allocation failed,
                  Fatal JavaScript invalid size error, Fatal javascript OOM,
                  Maximum call stack size exceeded]
  self_test: |
    const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
    console.log(a + b);
