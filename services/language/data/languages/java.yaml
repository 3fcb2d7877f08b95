java:
  name: Java
  rank: 25
  extensions: [.java]
  platforms:
    boca: [java]
    dmoj: [JAVA]
    jobe: [java]
    judge0: {ids: [62, 91], name: "Java (OpenJDK {version})", file: Main.java}
    polygon: ["java[0-9.]*"]
    sandbox-fusion: {ids: [java], file: Main.java}
  mounts: [/etc/java*]
  tools: [javac]
  places: [/usr/lib/jvm/*/bin, ~/.sdkman/candidates/java/current/bin, /opt/java/*/bin]
  package: default-jdk-headless
  version: ["{tool}", -version]
  dialects:
    "@(icpc|cms|boca|judge0/*)": {drop: [-DONLINE_JUDGE=true]}
    cms: {run_flags: [-Deval=true]}
    polygon/java[78]: {flags: [--release, "8"]}
    judge0/*: {ignores_dead_threads: true}
    sandbox-fusion: {drop: [-DONLINE_JUDGE=true], run_flags: [-ea]}
  prepare:
    files: [../JuizJavac.java, ../JuizMain.java, ../JuizPrepare.java]
    command: ["{home}/bin/java", -XX:+UseSerialGC, -XX:TieredStopAtLevel=1, -XX:-UsePerfData,
              JuizPrepare.java]
    keep: [classes, run.jsa]
  compile: ["{home}/bin/java", -XX:+UseSerialGC, -XX:TieredStopAtLevel=1, -XX:-UsePerfData,
            -Xms64m, -Xmx1g, -Xss64m, "-Djuiz.entry={entry_point}", -cp, "{prepared}/classes",
            JuizJavac, -sourcepath, ., -encoding, UTF-8, "{flags}", "{sources}"]
  keep: [classes]
  # The heap starts at its full size, or at 1 GiB, since the host may refuse to promise more at once.
  # NewRatio lets one array take most of it. The JVM's own warnings must stay out of the output.
  run: ["{home}/bin/java", -XX:+UseSerialGC, -XX:-UsePerfData, -XX:ActiveProcessorCount=1,
        "-Xms{stack_kib}k", "-Xmx{memory_mib}m", -XX:NewRatio=7, "-Xss{stack_kib}k",
        -Xshare:auto, "-XX:SharedArchiveFile={prepared}/run.jsa",
        -Xlog:disable, -XX:+DisplayVMOutputToStderr, -XX:MaxJavaStackTraceDepth=16,
        -Dfile.encoding=UTF-8, "-Djava.io.tmpdir={temp}", -DONLINE_JUDGE=true,
        "-XX:OnOutOfMemoryError=echo OutOfMemoryError: Java heap space >&3",
        -Djdk.reflect.useNativeAccessorOnly=true, "{harness}",
        -cp, "{program}/classes", "@{program}/classes/main.args"]
  harnesses:
    assertions:
      words: [-ea, -Djuiz.harness=true]
      test_file: JuizTest.java
      empty_test: "class JuizTest { public static void main(String[] arguments) {} }"
  extra_seconds: 0.2
  extra_memory_mib: 64
  separate_reports: true
  out_of_memory: ["OutOfMemoryError: Java heap space", "OutOfMemoryError: Requested array size",
                  "OutOfMemoryError thrown from the UncaughtExceptionHandler"]
  uncaught: ['Exception in thread "', thrown from the UncaughtExceptionHandler]
  self_test: |
    public class Sum {
      public static void main(String[] arguments) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() + in.nextInt());
      }
    }
