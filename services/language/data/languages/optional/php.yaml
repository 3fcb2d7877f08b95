php:
  name: PHP
  rank: 200
  extensions: [.php]
  interpreters: [php*]
  platforms:
    dmoj: [PHP]
    jobe: [php]
    judge0: {ids: [68, 98], file: script.php, interpreted: true}
    polygon: [php*]
    sandbox-fusion: {ids: [php], interpreted: true}
  # These settings load the extensions. Those of a web server stay hidden.
  mounts: [/etc/php/*/cli, /etc/php/*/mods-available]
  tools: [php]
  package: php-cli
  version: ["{tool}", -n, -r, 'echo "PHP ", PHP_VERSION;']
  compile: [/bin/sh, -c, 'for file; do "$0" -n -d display_errors=stderr -l "$file" >/dev/null || exit; done',
            "{tool}", "{sources}"]
  keep: [.]
  run: ["{tool}", -d, display_errors=stderr, -d, log_errors=0, -d, memory_limit=-1, "{main}"]
  extra_seconds: 0.05
  extra_memory_mib: 16
  out_of_memory: ["Fatal error: Out of memory", "Fatal error: Allowed memory size"]
  self_test: <?php echo array_sum(fscanf(STDIN, "%d %d"));
