/** oclvision with its native libraries, which {@code --add-modules ALL-MODULE-PATH} resolves. */
module org.oclvision.platform {
  requires transitive org.oclvision;
}
