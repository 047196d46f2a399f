pluginManagement {
    repositories {
        mavenCentral()
    }
}

rootProject.name = "count-people"
