#!/bin/sh
# compile.sh PREPARED ENTRY-POINT MAIN-FILE ARGUMENT...
# Runs a compiler that writes classes/, given as arguments to java, and then finds the class to run.
set -e
prepared=$1 entry=$2 main=$3
shift 3
java() {
  /usr/bin/java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx1g -Xss64m \
    -Dfile.encoding=UTF-8 "-Djava.io.tmpdir=$TMPDIR" "$@"
}
mkdir -p classes
java -Xms256m "$@"
cp "$prepared/classes/JuizMain.class" classes
java -cp "$prepared/classes:$prepared/runtime/*:classes" JuizFindMain "$entry" "${main##*/}"
