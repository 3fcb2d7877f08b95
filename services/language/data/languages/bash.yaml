bash:
  name: Bash
  rank: 50
  extensions: [.sh, .bash]
  interpreters: [sh, bash, dash]
  platforms:
    dmoj: [BASH]
    judge0: {ids: [46], name: "Bash ({version})", file: script.sh, interpreted: true}
    sandbox-fusion: {ids: [bash], interpreted: true}
  # A script may call these programs, which need their settings.
  mounts: [/etc/python3*, /etc/java*, /etc/fpc*]
  tools: [bash]
  package: bash
  version: ["{tool}", -c, "echo Bash $BASH_VERSION"]
  run: ["{tool}", "{main}"]
  self_test: read -r a b; echo $((a + b))
