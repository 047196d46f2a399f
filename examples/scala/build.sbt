// sbt "run /path/to/photo.jpg"
scalaVersion := "3.3.7"

resolvers += Resolver.mavenLocal
libraryDependencies += "org.oclvision" % "oclvision-platform" % "0.1.0-SNAPSHOT"

// A native library can be loaded only once in a process.
fork := true
javaOptions += "--enable-native-access=ALL-UNNAMED"
