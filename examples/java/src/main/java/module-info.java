module example {
  requires org.oclvision;
}
