name := "daily-visits"
scalaVersion := "2.12.18"

val sparkVersion = "3.5.5"
libraryDependencies += "org.apache.spark" %% "spark-hive" % sparkVersion % Provided
