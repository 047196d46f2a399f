package org.oclvision.cli.demo;

/** Shows one feature. Parts are listed in {@link DemoCommand}. */
interface DemoPart {
  /** Works on the demo's scene or one of its own, saves pictures and prints a line or two. */
  void run(Demo demo);
}
