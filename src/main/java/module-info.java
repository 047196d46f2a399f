/** Computer vision for the JVM on any OpenCL device. */
module org.oclvision {
  requires transitive java.desktop;
  requires static transitive org.jspecify;
  requires static org.bytedeco.ffmpeg;
  requires static org.bytedeco.opencv;
  requires com.google.gson;
  requires com.google.protobuf;
  requires org.bytedeco.javacpp;
  requires transitive org.bytedeco.opencl;
  requires org.snakeyaml.engine.v2;

  exports org.oclvision;
  exports org.oclvision.depth;
  exports org.oclvision.hog;
  exports org.oclvision.javacv;
  exports org.oclvision.net;
  exports org.oclvision.opencv;
  exports org.oclvision.pose;
  exports org.oclvision.tensor;
  exports org.oclvision.warp;

  // The text format sets fields by reflection.
  opens org.oclvision.net.schema to
      com.google.protobuf;

  // JavaCPP reads the preset and the bindings by reflection.
  opens org.oclvision.internal.bindings to
      org.bytedeco.javacpp;
  opens org.oclvision.internal.presets to
      org.bytedeco.javacpp;
}
