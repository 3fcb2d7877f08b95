#!/bin/sh
# Prepares a language that runs on Java's machine. The arguments are the jars of its runtime.
set -e
mkdir runtime
cp -L "$@" runtime
quick="-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData"
export JDK_JAVA_OPTIONS="$quick"
/usr/bin/java JuizPrepare.java
/usr/bin/java -m jdk.compiler/com.sun.tools.javac.Main -d classes JuizFindMain.java
