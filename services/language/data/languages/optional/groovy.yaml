groovy:
  like: kotlin
  name: Groovy
  rank: 300
  extensions: [.groovy]
  platforms: {dmoj: [GROOVY], judge0: {ids: [88], file: script.groovy}}
  # A script's name becomes that of its class.
  reserved_names: ["*[!a-z0-9_]*.groovy", "[0-9]*"]
  tools: [groovyc]
  places: []
  package: groovy default-jdk-headless
  version: [/bin/sh, -c, 'cd "$0" && jar=$(echo groovy-[0-9]*.jar) && jar=${jar%.jar} &&
            echo "Groovy ${jar#*-}"', "{home}/lib"]
  prepare:
    files: [jvm/prepare.sh, jvm/JuizFindMain.java, ../../JuizJavac.java, ../../JuizMain.java,
            ../../JuizPrepare.java]
    command: [/bin/sh, -c, 'sh prepare.sh "$0"/groovy-[0-9]*.jar "$0"/asm*.jar "$0"/antlr*.jar',
              "{home}/lib"]
    keep: [classes, runtime, run.jsa]
  compile: [/bin/sh, "{support}/compile.sh", "{prepared}", "{entry_point}", "{main}",
            -cp, "{home}/lib/*", org.codehaus.groovy.tools.FileSystemCompiler, -d, classes,
            "{flags}", "{sources}"]
  extra_seconds: 1.5
  extra_memory_mib: 96
  self_test: println System.in.text.split()*.toInteger().sum()
