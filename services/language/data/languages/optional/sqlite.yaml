sqlite:
  name: SQL
  rank: 300
  extensions: [.sql]
  platforms:
    judge0: {ids: [82], name: "SQL (SQLite {version})", file: script.sql, interpreted: true}
  tools: [sqlite3]
  package: sqlite3
  version: [/bin/sh, -c, 'echo SQLite $("$0" -version | cut -d" " -f1)', "{tool}"]
  # The database is the data file db.sqlite, or else is in memory.
  run: [/bin/sh, -c, 'test -f db.sqlite && base=db.sqlite; exec "$0" -batch -bail "${base:-:memory:}" "$@"',
        "{tool}", PRAGMA temp_store = MEMORY, ".read '{main}'"]
  out_of_memory: [out of memory]
  self_test: |
    CREATE TABLE input (a, b);
    .separator " "
    .import /dev/stdin input
    SELECT a + b FROM input;
