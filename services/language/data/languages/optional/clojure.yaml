clojure:
  like: kotlin
  name: Clojure
  rank: 300
  extensions: [.clj]
  platforms: {judge0: {ids: [86], interpreted: true}}
  tools: [clojure]
  places: []
  package: clojure default-jdk-headless
  version: [/bin/sh, -c, 'jar xf "$0" clojure/version.properties &&
            sed -n "s/^version=/Clojure /p" clojure/version.properties', "{home}/share/java/clojure.jar"]
  support_files: [clojure/compile.clj]
  prepare:
    files: [jvm/prepare.sh, jvm/JuizFindMain.java, ../../JuizJavac.java, ../../JuizMain.java,
            ../../JuizPrepare.java]
    command: [/bin/sh, prepare.sh, "{home}/share/java/clojure.jar",
              "{home}/share/java/spec.alpha.jar", "{home}/share/java/core.specs.alpha.jar"]
    keep: [classes, runtime, run.jsa]
  compile: [/usr/bin/java, -XX:+UseSerialGC, -XX:TieredStopAtLevel=1, -XX:-UsePerfData,
            -Dfile.encoding=UTF-8, -cp, "{prepared}/runtime/*", clojure.main, "{support}/compile.clj",
            "{prepared}", "{sources}"]
  extra_seconds: 4
  extra_memory_mib: 128
  self_test: (println (+ (read) (read)))
