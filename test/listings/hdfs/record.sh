#!/bin/sh
# Records the listings and truth.json of this folder from a real HDFS and Spark, both on loopback.
# Usage: SPARK_HOME=<Spark 3.5> record.sh JARS
# JARS is a folder with org.apache.hadoop:hadoop-client-minicluster:3.3.4 and junit:junit:4.13.2.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
classpath="classes:$SPARK_HOME/jars/*:$(cd "$1" && pwd)/*"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C.UTF-8 HADOOP_USER_NAME=etl SPARK_LOCAL_IP=127.0.0.1 SPARK_SCALA_VERSION=2.12

flags="-XX:TieredStopAtLevel=1 -Dspark.ui.enabled=false -Dspark.driver.host=127.0.0.1"
for package in java.lang java.lang.invoke java.io java.net java.nio java.util sun.nio.ch; do
  flags="$flags --add-opens=java.base/$package=ALL-UNNAMED"
done

mkdir classes
sed -E 's|^( *val ([a-zA-Z]+) = .*) //= count$|\1; Recorder.note("\2", \2)|' "$here/Job.scala" >Job.scala
java $flags -cp "$classpath" scala.tools.nsc.Main -usejavacp -nowarn -d classes Job.scala "$here/Recorder.scala"
java $flags -cp "$classpath" Recorder "$here"
