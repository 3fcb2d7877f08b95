# A program that brings its own way of building. Its main file is a shell script, which must leave
# an executable file named juiz-start. All the other files are data to Juiz.
build-script:
  name: Build script
  jury_only: true
  extensions: [.juiz-build]
  platforms: {judge0: {ids: [89], name: Multi-file program}}
  tools: [sh]
  mounts: [/etc/java*, /etc/fpc*, /etc/python3*, /etc/mono, /etc/perl, /etc/php, /etc/R,
           /var/lib/ghc]
  # Packages and archives often lose their files' modes.
  compile: [/bin/sh, -c, 'chmod -R +x . && exec /bin/sh -e "$0"', "{main}"]
  compile_environment: [PATH=/usr/local/bin:/usr/bin:/bin]
  compile_seconds: 30
  keep: [.]
  run: ["{program}/juiz-start"]
  run_environment: [PATH=/usr/local/bin:/usr/bin:/bin]
  self_test: |
    printf '#!/bin/sh\nread -r a b; echo $((a + b))\n' > juiz-start
    chmod +x juiz-start
