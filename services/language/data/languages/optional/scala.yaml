scala:
  like: kotlin
  name: Scala
  rank: 200
  extensions: [.scala, .sc]
  platforms:
    dmoj: [SCALA]
    judge0: {ids: [81, 112], file: Main.scala}
    polygon: [scala*]
    sandbox-fusion: [scala]
  tools: [scalac]
  places: [~/.sdkman/candidates/scala/2.*/bin]
  package: scala default-jdk-headless
  version: [/bin/sh, -c, 'jar xf "$0" library.properties &&
            sed -n "s/^version.number=/Scala /p" library.properties', "{home}/lib/scala-library.jar"]
  prepare:
    files: [jvm/prepare.sh, jvm/JuizFindMain.java, ../../JuizJavac.java, ../../JuizMain.java,
            ../../JuizPrepare.java]
    command: [/bin/sh, prepare.sh, "{home}/lib/scala-library.jar"]
    keep: [classes, runtime, run.jsa]
  compile: [/bin/sh, "{support}/compile.sh", "{prepared}", "{entry_point}", "{main}",
            -cp, "{home}/lib/*", scala.tools.nsc.Main, -usejavacp, -encoding, UTF-8, -d, classes,
            "{flags}", "{sources}"]
  extra_seconds: 0.6
  self_test: object Sum extends App { println(io.StdIn.readLine().split(" ").map(_.toInt).sum) }
