// gradle run --args=/path/to/photo.jpg
plugins {
    kotlin("jvm") version "2.3.0"
    application
}

repositories {
    mavenCentral()
    mavenLocal()
}

dependencies {
    implementation("org.oclvision:oclvision-platform:0.1.0-SNAPSHOT")
}

application {
    mainClass = "example.CountPeopleKt"
    applicationDefaultJvmArgs = listOf("--enable-native-access=ALL-UNNAMED")
}
