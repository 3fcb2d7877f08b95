kotlin:
  like: java
  name: Kotlin
  rank: 200
  extensions: [.kt]
  platforms:
    boca: [kt]
    dmoj: [KOTLIN]
    judge0: {ids: [78, 111], file: Main.kt}
    polygon: [kotlin*]
  tools: [kotlinc]
  places: [/opt/juiz/toolchains/kotlin/libexec/kotlin/bin, ~/.sdkman/candidates/kotlin/current/bin]
  install: micromamba create -y -c conda-forge -p /opt/juiz/toolchains/kotlin --no-deps kotlin
  # The compiler takes seconds to say its version.
  version: [/bin/sh, -c, 'jar xf "$0" META-INF/MANIFEST.MF &&
            sed -n "s/^Implementation-Version: \([0-9.]*\).*/Kotlin \1/p" META-INF/MANIFEST.MF',
            "{home}/lib/kotlin-stdlib.jar"]
  support_files: [jvm/compile.sh]
  prepare:
    files: [jvm/prepare.sh, jvm/JuizFindMain.java, ../../JuizJavac.java, ../../JuizMain.java,
            ../../JuizPrepare.java]
    command: [/bin/sh, prepare.sh, "{home}/lib/kotlin-stdlib.jar"]
    keep: [classes, runtime, run.jsa]
  compile: [/bin/sh, "{support}/compile.sh", "{prepared}", "{entry_point}", "{main}",
            -cp, "{home}/lib/kotlin-compiler.jar", org.jetbrains.kotlin.cli.jvm.K2JVMCompiler,
            -kotlin-home, "{home}", -no-reflect, -d, classes, "{flags}", "{sources}"]
  compile_seconds: 60
  # Java's command, with the language's runtime on the class path.
  run: [/usr/bin/java, -XX:+UseSerialGC, -XX:-UsePerfData, -XX:ActiveProcessorCount=1,
        "-Xms{stack_kib}k", "-Xmx{memory_mib}m", -XX:NewRatio=7, "-Xss{stack_kib}k",
        -Xshare:auto, "-XX:SharedArchiveFile={prepared}/run.jsa",
        -Xlog:disable, -XX:+DisplayVMOutputToStderr, -XX:MaxJavaStackTraceDepth=16,
        -Dfile.encoding=UTF-8, "-Djava.io.tmpdir={temp}", -DONLINE_JUDGE=true,
        "-XX:OnOutOfMemoryError=echo OutOfMemoryError: Java heap space >&3",
        -Djdk.reflect.useNativeAccessorOnly=true,
        -cp, "{program}/classes:{prepared}/runtime/*", "@{program}/classes/main.args"]
  harnesses: {}
  extra_seconds: 0.3
  self_test: fun main() = println(readLine()!!.split(" ").map { it.toInt() }.sum())
